// Lifts one level of a query, clause by clause in the order in which SQL evaluates them.

#include "query/build.h"
#include "query/lift_scope.h"

extern "C" {
#include <access/htup_details.h>
#include <optimizer/optimizer.h>
#include <parser/parse_agg.h>
#include <parser/parsetree.h>
}

namespace braid {
namespace lifting {
namespace {

// Builds the operators above FROM. An output expression becomes a column as late as the clauses allow.
class Clauses {
public:
    Clauses(Scope& scope, Rel* input) : scope_(scope), query_(scope.query), rel_(input) {}

    Subquery lift() {
        const bool is_grouped = query_->hasAggs || query_->groupClause != NIL || query_->groupingSets != NIL ||
                                query_->havingQual != nullptr;
        const Vec<Key> keys = define_group_keys();
        for (const TargetEntry* target : each<TargetEntry>(query_->targetList))
            targets_.push(lift_target(target));
        const Vec<Expr*> having = conjuncts(over_keys(lift_expr(query_->havingQual, scope_)));
        for (Def& call : scope_.window_calls)
            call.value = fold(over_keys(call.value));
        if (is_grouped)
            group(keys, having);
        for (WindowClause* window : each<WindowClause>(query_->windowClause))
            add_window(window);
        order_and_limit();
        return finish();
    }

private:
    // The value of an output, and the column that holds it once there is one.
    struct Target {
        const TargetEntry* entry;
        Expr* value;
        Col column;
    };

    static Key key_from(const SortGroupClause* clause, Col column) {
        return {column, clause->eqop, clause->sortop, clause->nulls_first, clause->hashable};
    }

    void add(Op op, const Vec<Def>& defs) {
        if (defs.empty())
            return;
        rel_ = new_rel(op, {rel_});
        rel_->defs = defs;
        note_sizes(defs, scope_);
    }

    Vec<Key> define_group_keys() {
        Vec<Key> keys;
        Vec<Def> defs;
        Vec<Def> sets;
        for (SortGroupClause* clause : each<SortGroupClause>(query_->groupClause)) {
            const TargetEntry* target = get_sortgroupclause_tle(clause, query_->targetList);
            Expr* value = lift_expr(ungrouped(target->expr), scope_);
            Col column = group_key_for(value, scope_);
            if (column == 0) {
                column = is_own_column(value) ? as_column(value) : new_column_for(value, name_of(target));
                if (column != as_column(value))
                    (expression_returns_set(node_of(value)) ? sets : defs).push({column, fold(value)});
                scope_.group_keys.push({column, value});
                keys.push(key_from(clause, column));
            } else if (query_->groupingSets != NIL) { // a set may have one of the two, and leave the other null
                refuse(scope_, "its grouping sets have two keys with the same value");
            }
            key_of_reference_.push({clause->tleSortGroupRef, column});
        }
        add(Op::expand, sets);
        add(Op::project, defs);
        return keys;
    }

    Expr* ungrouped(Expr* expr) const {
        const Var* reference = AS(Var, expr);
        if (reference == nullptr || reference->varlevelsup > 0)
            return expr;
        const RangeTblEntry* range = rt_fetch(reference->varno, query_->rtable);
        return pg::is_grouping_entry(range) ? pg::grouping_expression(range, reference->varattno) : expr;
    }

    // Not a column of an enclosing query. Those are the ones that some outer scope has handed out.
    bool is_own_column(const Expr* value) const {
        const Col column = as_column(value);
        const auto names_it = [&](const FromItem& entry) { return entry.columns.contains(column); };
        const auto defines_it = [&](const Def& def) { return def.column == column; };
        for (const Scope* outer = scope_.parent; outer != nullptr; outer = outer->parent)
            if (outer->entries.any(names_it) || outer->group_keys.any(defines_it) || outer->aggregates.any(defines_it))
                return false;
        return column != 0;
    }

    static Text name_of(const TargetEntry* target) { return target->resname != nullptr ? target->resname : "value"; }

    Col key_for_reference(Index reference) const {
        for (const auto& [known, column] : key_of_reference_)
            if (known == reference)
                return column;
        return 0;
    }

    Expr* over_keys(Expr* value) const {
        if (scope_.group_keys.empty() || pg::has_grouping_entry(query_))
            return value;
        return replace_nodes(value, [&](Node* node) {
            const Col key = IsA(node, Const) ? 0 : group_key_for(expr_of(node), scope_);
            return key != 0 ? var(key) : nullptr;
        });
    }

    Target lift_target(const TargetEntry* entry) {
        if (const Col key = key_for_reference(entry->ressortgroupref))
            return {entry, var(key), key};
        Expr* value = fold(over_keys(lift_expr(entry->expr, scope_)));
        // Two outputs never share a column, so that each can be told apart as a key of grouping sets.
        const bool is_taken = targets_.any([&](const Target& other) { return other.column == as_column(value); });
        return {entry, value, is_own_column(value) && !is_taken ? as_column(value) : 0};
    }

    // Columns that may be named although they are not grouped by, as a primary key determines them.
    Cols dependent_columns(const Vec<Key>& keys, const Vec<Expr*>& having) const {
        Cols read = columns_in(having);
        for (const Target& target : targets_)
            read |= columns_in(target.value);
        for (const Def& call : scope_.window_calls)
            read |= columns_in(call.value);
        const Cols dependent = (read & outputs(rel_)) - columns_of(keys);
        if (!dependent.empty() && (query_->constraintDeps == NIL || !can_group_by(dependent)))
            refuse(scope_, "it reads a column that is not grouped by");
        return dependent;
    }

    void group(const Vec<Key>& keys, const Vec<Expr*>& having) {
        const Cols dependent = dependent_columns(keys, having);
        rel_ = aggregate(rel_, keys + default_keys(dependent), scope_.aggregates);
        for (const List* set : each<List>(expand_grouping_sets(query_->groupingSets, query_->groupDistinct, -1))) {
            Cols columns = dependent;
            for (int index = 0; index < list_length(set); ++index)
                columns.add(key_for_reference(list_nth_int(set, index)));
            rel_->sets.push(columns);
        }
        if (rel_->keys.empty() && rel_->sets.size() == 1)
            rel_->sets = {};
        rel_ = filter(rel_, having);
    }

    // Gives a column to each target that passes the test and has none.
    template <typename Test> void compute(Op op, Test test) {
        Vec<Def> defs;
        for (Target& target : targets_) {
            if (target.column != 0 || !test(target))
                continue;
            target.column = new_column_for(target.value, name_of(target.entry));
            defs.push({target.column, target.value});
        }
        add(op, defs);
    }

    static bool returns_set(const Target& target) { return expression_returns_set(node_of(target.value)); }

    static bool is_key(const Target& target, const List* clauses) {
        return vec_of<SortGroupClause>(clauses).any(
            [&](const SortGroupClause* clause) { return clause->tleSortGroupRef == target.entry->ressortgroupref; });
    }

    bool has_set_returning_key(const List* clauses) const {
        return query_->hasTargetSRFs &&
               targets_.any([&](const Target& target) { return is_key(target, clauses) && returns_set(target); });
    }

    Vec<Key> keys_from(const List* clauses) {
        if (has_set_returning_key(clauses))
            compute(Op::expand, returns_set);
        compute(Op::project, [&](const Target& target) { return is_key(target, clauses); });
        Vec<Key> keys;
        for (const SortGroupClause* clause : each<SortGroupClause>(clauses))
            for (const Target& target : targets_)
                if (target.entry->ressortgroupref == clause->tleSortGroupRef)
                    keys.push(key_from(clause, target.column));
        return keys;
    }

    void add_window(WindowClause* clause) {
        const Vec<Def> calls = scope_.window_calls.where(
            [&](const Def& call) { return castNode(WindowFunc, call.value)->winref == clause->winref; });
        if (calls.empty())
            return;
        if (has_set_returning_key(clause->partitionClause) || has_set_returning_key(clause->orderClause))
            refuse(scope_, "a window is ordered by a set-returning function");
        const Vec<Key> partition = keys_from(clause->partitionClause);
        const Vec<Key> order = keys_from(clause->orderClause);
        add(Op::window, calls);
        rel_->keys = partition;
        rel_->order = order;
        rel_->frame = clause;
        rel_->exprs = {fold(lift_expr(clause->startOffset, scope_)), fold(lift_expr(clause->endOffset, scope_))};
    }

    Expr* lift_limit(const Node* limit) {
        Expr* value = fold(lift_expr(limit, scope_));
        return value != nullptr && IsA(value, Const) && castNode(Const, value)->constisnull ? nullptr : value;
    }

    void order_and_limit() {
        const Vec<Key> order = keys_from(query_->sortClause);
        const Vec<Key> distinct = keys_from(query_->distinctClause);
        if (query_->hasDistinctOn) {
            if (query_->hasTargetSRFs)
                refuse(scope_, "it combines DISTINCT ON with a set-returning function");
            rel_ = new_rel(Op::distinct_on, {rel_});
            rel_->keys = distinct;
            rel_->order = order;
        } else if (!distinct.empty()) {
            rel_ = aggregate(rel_, distinct, {});
        }

        // As in PostgreSQL, these run in the sorted order, and also for the rows that OFFSET skips.
        Rel* const sorted = sort(rel_, order);
        rel_ = sorted;
        compute(Op::expand, returns_set);
        compute(Op::project, [](const Target& target) { return is_volatile(target.value); });

        Expr* offset = lift_limit(query_->limitOffset);
        Expr* count = lift_limit(query_->limitCount);
        if (offset == nullptr && count == nullptr)
            return;
        const bool with_ties = query_->limitOption == LIMIT_OPTION_WITH_TIES && count != nullptr;
        if (rel_ == sorted && !order.empty())
            rel_ = sort(sorted->input(), order, offset, count);
        else
            rel_ = sort(rel_, with_ties ? order : Vec<Key>(), offset, count);
        rel_->with_ties = with_ties;
    }

    Subquery finish() {
        compute(Op::project, [](const Target& target) { return !target.entry->resjunk; });
        Subquery result{rel_};
        for (const Target& target : targets_)
            if (!target.entry->resjunk)
                result.columns.push(target.column);
        return result;
    }

    Scope& scope_;
    Query* query_;
    Rel* rel_;
    Vec<Target> targets_;
    Vec<std::pair<Index, Col>> key_of_reference_;
};

// PostgreSQL passes a whole row through joins and sorts as one value. Taken apart, a few may not fit into a row.
void refuse_if_too_wide(const Rel* root, const Scope& scope) {
    each_rel_and_subquery(root, [&](const Rel* rel) {
        if (outputs(rel).size() > MaxTupleAttributeNumber)
            refuse(scope, "its whole rows have too many columns together");
    });
}

} // namespace

void refuse(const Scope& scope, Text reason) {
    if (scope.whole->refusal == nullptr)
        scope.whole->refusal = reason;
}

Scope open_scope(Query* query, Scope* parent, Lifting* whole) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    Scope scope{parent, query, parent == nullptr || parent->shows_statistics, whole};
    if (query->commandType != CMD_SELECT || query->hasModifyingCTE || query->rowMarks != NIL)
        refuse(scope, "it writes or locks rows");
    scope.entries.push({});
    for (RangeTblEntry* range : each<RangeTblEntry>(query->rtable)) {
        pg::add_check(workspace->checks, query, range);
        scope.entries.push({});
    }
    for (CommonTableExpr* cte : each<CommonTableExpr>(query->cteList))
        scope.ctes.push({cte});
    return scope;
}

static Subquery lift_level(Scope& scope, bool is_value) {
    Query* query = scope.query;
    scope.is_per_row = is_value || runs_for_each_row(query);
    Rel* input =
        query->setOperations != nullptr ? lift_combined_input(scope) : lift_from(node_of(query->jointree), scope);
    Subquery result = Clauses(scope, input).lift();
    fence_if_large(result, scope);
    return result;
}

Subquery lift_query(Query* query, Scope* parent, bool is_value) {
    Scope scope = open_scope(query, parent, parent->whole);
    return lift_level(scope, is_value);
}

} // namespace lifting

Lifted lift(Query* query, const Rule<CteUse>* inlining) {
    lifting::Lifting whole{inlining};
    lifting::Scope outermost = lifting::open_scope(query, nullptr, &whole);
    const Subquery plan = lifting::lift_level(outermost, false);
    if (whole.whole_row_columns > 0)
        lifting::refuse_if_too_wide(plan.rel, outermost);
    return {plan, whole.refusal};
}

} // namespace braid
