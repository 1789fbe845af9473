// Writes SELECT statements: their clauses, and the statement around them.

#include <functional>

#include "query/bounds.h"
#include "query/facts.h"
#include "query/relay.h"
#include "writer/dialect_extremes.h"
#include "writer/dialect_join_keys.h"
#include "writer/printer.h"

extern "C" {
#include <utils/fmgroids.h>
#include <utils/numeric.h>
}

namespace braid {
namespace {

// A source takes 0.1 ms to plan each, even if its gate then turns out closed.
constexpr int most_gated_branches = 64;

// The constant of `column = constant`, or null.
const Expr* key_of(const Expr* term) {
    const OpExpr* call = AS(OpExpr, term);
    if (call == nullptr || list_length(call->args) != 2 || get_oprrest(call->opno) != F_EQSEL)
        return nullptr;
    for (const int side : {0, 1}) {
        const Expr* other = nth<Expr>(call->args, 1 - side);
        const RelabelType* relabelled = AS(RelabelType, other);
        if (IsA(nth<Expr>(call->args, side), Const) && IsA(relabelled != nullptr ? relabelled->arg : other, Var))
            return nth<Expr>(call->args, side);
    }
    return nullptr;
}

} // namespace

Printer::Printer(Site site, bool is_trial)
    : site_(site), dialect_(dialect_at(site)), extents_(dialect_), is_trial_(is_trial) {
    initStringInfo(&sql_);
}

void Printer::refuse(Text reason) {
    if (refusal_ == nullptr)
        refusal_ = reason;
}

remote::Contact Printer::contact() const {
    return workspace->sites[site_].will_be_contacted ? remote::Contact::if_needed : remote::Contact::never;
}

RemoteSql Printer::result() const {
    return {{.sql = sql_.data, .tables = tables_, .slots = slots_}, parameters_};
}

// A source's sum may have another scale than PostgreSQL's, and its input function then pads it.
int32 Printer::result_typmod(Col column) const {
    const ColumnType declared = type_of(column);
    if (dialect_.is_postgres || declared.type != NUMERICOID || declared.typmod >= 0)
        return travel_type(declared.type) == declared.type ? declared.typmod : -1;
    const Extent extent = extents_.of_column(column);
    return extent.kind == Extent::uniform ? ((NUMERIC_MAX_PRECISION << 16) | extent.scale) + VARHDRSZ : -1;
}

void Printer::conditions(Text keyword, const Vec<Expr*>& terms) {
    put(terms.empty() ? "" : keyword);
    // PostgreSQL tests a join's equalities and the cheap conditions first. Other sources go from left to right.
    const auto waits = [&](const Expr* term) { return !dialect_.is_postgres && may_fail(term); };
    Cols checked;
    each_separated(terms.where(std::not_fn(waits)) + terms.where(waits), " AND ", [&](const Expr* term) {
        if (!is_in_having_)
            check_tested(term, checked);
        key_ = is_trial_ ? nullptr : key_of(term);
        test(term);
        key_ = nullptr;
    });
}

void Printer::clauses(const Select* select, Outputs outputs) {
    where_clause(select, outputs);
    if (!select->sets.empty()) {
        put(" GROUP BY GROUPING SETS (");
        each_separated(select->sets, ", ", [&](Cols set) {
            put("(");
            each_separated(select->group.where([&](const SelectKey& key) { return set.has(key.key.column); }), ", ",
                           [&](const SelectKey& key) { group_key(key); });
            put(")");
        });
        put(")");
    } else if (!select->group.empty()) {
        put(" GROUP BY ");
        each_separated(select->group, ", ", [&](const SelectKey& key) { group_key(key); });
    }
    // SQLite takes a SELECT for grouped only by its outputs.
    const auto is_aggregated = [](const Expr* output) {
        return any_node(output, [](Node* node) { return IsA(node, Aggref); });
    };
    if (!dialect_.is_postgres && select->group.empty() && !select->having.empty() && !select->outputs.empty() &&
        (!select->windows.empty() || !select->outputs.any(is_aggregated)))
        refuse_inexact("HAVING without an aggregate among the outputs");
    is_in_having_ = true;
    conditions(" HAVING ", select->having);
    is_in_having_ = false;
    // Other sources ignore a subquery's order, or refuse it.
    const bool is_ordered = dialect_.is_postgres || outputs == Outputs::result || select->last >= Clause::limit;
    put(select->order.empty() || !is_ordered ? "" : " ORDER BY ");
    each_separated(is_ordered ? select->order : Vec<SelectKey>(), ", ", [&](const SelectKey& key) { sort_key(key); });
    if (dialect_.is_postgres)
        limits(select);
    else if (select->offset != nullptr || select->count != nullptr)
        spelled_limit(select->offset, select->count);
}

void Printer::limits(const Select* select) {
    if (select->count != nullptr && !select->with_ties) {
        put(" LIMIT ");
        operand(select->count);
    }
    if (select->offset != nullptr) {
        put(" OFFSET ");
        operand(select->offset);
    }
    if (select->with_ties) {
        put(" FETCH FIRST (");
        operand(select->count);
        put(") ROWS WITH TIES");
    }
}

void Printer::combination(const Select* select, Outputs outputs) {
    const Rel* rel = select->combination;
    const bool is_recursive = rel->op == Op::recursion;
    const Text name = rel->op != Op::set_operation        ? "UNION"
                      : rel->operation == SETOP_INTERSECT ? "INTERSECT"
                                                          : "EXCEPT";
    if (is_recursive)
        appendStringInfo(&sql_, "WITH RECURSIVE t%d AS (", rel->id);
    each_separated(select->branches,
                   concat(" ", name, rel->op == Op::union_all || rel->keeps_duplicates ? " ALL " : " "),
                   [&](const Select* branch) {
                       if (dialect_.is_postgres) {
                           put("(");
                           this->select(branch);
                           return put(")");
                       }
                       // Not every source takes a branch in parentheses.
                       const bool is_bare = branch->combination == nullptr && branch->last < Clause::order;
                       const bool was_named = std::exchange(is_named_, true);
                       put(is_bare ? "" : "SELECT * FROM (");
                       this->select(branch, outputs == Outputs::plain ? Outputs::keyed : outputs);
                       put(is_bare ? "" : ") b");
                       is_named_ = was_named;
                   });
    if (is_recursive)
        appendStringInfo(&sql_, ") SELECT * FROM t%d", rel->id);
}

// Strings of different collations cannot be united, or compared with a subquery's, as they are.
void Printer::output(const Expr* expr, Outputs outputs) {
    const dialects::Type* type = dialect_.type(dialects::family_of(type_of(expr)));
    if (outputs == Outputs::plain || dialect_.is_postgres)
        expression(expr);
    else if (outputs == Outputs::keyed)
        wrapped(type != nullptr ? type->key : nullptr, expr);
    else
        result_value(expr);
}

void Printer::select(const Select* select, Outputs outputs) {
    check_stack_depth();
    if (select->combination != nullptr)
        return combination(select, outputs);
    if (!dialect_.is_postgres) {
        select = with_validity_tests(with_extremes_by_order(select, site_), false);
        select = with_indexable_keys(select, dialect_);
    }
    const Select* const outer = std::exchange(current_, select);
    const bool was_in_having = std::exchange(is_in_having_, false);
    const int outer_bindings = bindings_.size();
    Vec<Text> aliases;
    for (const From* item : select->from)
        bind(item, aliases);

    put(select->distinct_on.empty() ? "SELECT " : "SELECT DISTINCT ON (");
    each_separated(select->distinct_on, ", ", [&](const SelectKey& key) { sort_value(key); });
    put(select->distinct_on.empty() ? "" : ") ");
    // Oracle refuses FETCH where two outputs have one name.
    const bool fetches = select->last >= Clause::limit && dialect_.limit != nullptr && strstr(dialect_.limit, "FETCH");
    int position = 0;
    each_separated(select->outputs, ", ", [&](const Expr* value) {
        output(value, outputs);
        put(outer != nullptr || is_named_ || fetches ? concat(" AS ", column_alias(position++)) : "");
    });
    const Text no_output = dialect_.is_postgres ? "NULL" : select->is_grouped ? "COUNT(*) AS c1" : "1 AS c1";
    put(select->outputs.empty() ? no_output : "", select->from.empty() ? dialect_.no_table : " FROM ");
    int next_alias = 0;
    each_separated(select->from, ", ", [&](const From* item) { from_item(item, aliases, next_alias); });
    clauses(select, outputs);

    while (bindings_.size() > outer_bindings)
        bindings_.erase(bindings_.size() - 1);
    current_ = outer;
    is_in_having_ = was_in_having;
}

void Printer::statement(const Rel* rel, const Vec<Col>& columns) {
    extents_.scope = {rel};
    const Vec<int> shared = !workspace->ships_shared || !dialect_.is_postgres
                                ? Vec<int>()
                                : subqueries_below(rel).where([](int id) { return subquery_at(id)->is_shared; });
    is_named_ = !shared.empty() || rel->op == Op::recursion;
    put(shared.empty() ? "" : "WITH ");
    each_separated(shared, ", ", [&](int id) {
        appendStringInfo(&sql_, "w%d AS MATERIALIZED (", id);
        select(as_select(subquery_at(id)->rel, subquery_at(id)->columns));
        put(")");
    });
    const bool is_nested = !shared.empty() && rel->op == Op::recursion;
    put(shared.empty() ? "" : " ", is_nested ? "SELECT * FROM (" : "");
    const Select* whole = as_select(rel, columns);
    if (whole->combination != nullptr && !dialect_.is_postgres) { // results take their form once, after the union
        Select* outer = make<Select>();
        outer->from = {make<From>(nullptr, whole, columns)};
        outer->outputs = columns.map(var);
        whole = outer;
    }
    select(whole, Outputs::result);
    put(is_nested ? ") s" : "");
}

void Printer::try_operator(const Rel* rel) {
    if (is_relayed_result(rel))
        return refuse(site_ == rel->relay->site ? nullptr : "it is streamed to another server");
    extents_.scope = {rel};
    const auto as_key = [](const Key& key) { return SelectKey{var(key.column), key}; };
    for (const Key& key : rel->op == Op::sent ? Vec<Key>() : rel->keys) {
        group_key(as_key(key));
        if (rel->op == Op::distinct_on && dialect_.is_postgres)
            sort_value(as_key(key));
    }
    for (const Key& key : rel->order)
        sort_key(as_key(key));
    if (rel->op == Op::union_all && count_gated_scans(rel) > most_gated_branches)
        refuse("the source would plan many branches that the hub can skip");
    if (!dialect_.is_postgres && rel->op != Op::expand)
        try_in_dialect(rel);
    if (dialect_.is_postgres && rel->op == Op::sort && rel->with_ties)
        refuse(source().refusal_before(13, "WITH TIES"));
    if (dialect_.is_postgres && rel->op == Op::window && rel->frame != nullptr && !rel->order.empty()) {
        Expr* key = var(rel->order[0].column);
        refuse(source().refusal_of_frame(rel->frame->startInRangeFunc, key, rel->exprs[0]));
        refuse(source().refusal_of_frame(rel->frame->endInRangeFunc, key, rel->exprs[1]));
        for (const Expr* offset : rel->exprs)
            refuse(emulator().refusal_of_computing_with(offset));
        if (OidIsValid(rel->frame->startInRangeFunc) || OidIsValid(rel->frame->endInRangeFunc))
            refuse(emulator().refusal_of_computing_with(key));
    }
    switch (rel->op) {
    case Op::scan:
        return refuse(!runs_at(rel, site_) ? "its table is on another server" : nullptr);
    case Op::function:
        return refusal_ == nullptr ? table_function(rel) : void();
    case Op::shared:
        return refuse(workspace->ships_shared && runs_at(subquery_at(rel->id)->rel, site_)
                          ? nullptr
                          : "it is computed once, on the hub");
    case Op::table:
    case Op::local:
    case Op::fragments:
        return refuse("its table is on the hub");
    case Op::expand:
        return refuse("a set-returning function in the outputs runs on the hub");
    default:
        if (dialect_.is_postgres)
            each_expression(rel, [&](const Expr* expr) { refuse(refusal_of(expr, site_)); });
    }
}

} // namespace braid
