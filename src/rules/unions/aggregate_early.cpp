// Aggregates one input at its sources, before the hub unions or joins it, and merges the partial results after.
//   before: SELECT c.name, avg(s.amount) FROM sales s JOIN customer c ON c.id = s.customer_id GROUP BY 1
//   after:  each branch of sales: SELECT customer_id, sum(amount), count(amount) GROUP BY 1
//           the hub:              SELECT c.name, sum(sum) / sum(count) ... JOIN customer c ... GROUP BY 1
// The input is the *target*. Its rows are grouped by every column that the joins, the conditions and the final grouping
// read. All rows of such a *partial group* then meet the same fate: the joins drop or repeat them alike, and they end
// in the same final group. So one row with their totals can stand for them.
// Requires: those readers cannot tell equal values apart. 1.0 and 1.00 would share a partial group, but `amount::text`
// differs for them.
// An aggregate that cannot be computed in the partial step runs on the partial rows, weighted by their counts: a
// customer's credit counts once for each sale. query/split.h has the forms of both.
// An aggregate that picks the target's values by another input's, as a pivot does, picks among the partial results.
// The target may be one side of a full join, which adds rows to it as a left join would.

#include "query/build.h"
#include "query/facts.h"
#include "query/may_fail.h"
#include "query/split.h"
#include "query/subquery.h"
#include "rules/branches.h"
#include "rules/magnitudes.h"
#include "rules/unions/first_elements.h"
#include "rules/unions/pivots.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {
namespace {

// The fields of a row, as in count(DISTINCT (a, b)), or else the value itself.
Vec<Expr*> fields_of(Expr* value) {
    const RowExpr* row = AS(RowExpr, value);
    return row != nullptr ? vec_of<Expr>(row->args) : Vec<Expr*>{value};
}

// count(DISTINCT x) compares its values just as grouping by x does, so it cannot tell equal ones apart either.
bool is_over_distinct_columns(const Expr* merge) {
    const Aggref* call = AS(Aggref, merge);
    return call != nullptr && call->aggdistinct != NIL && call->aggfilter == nullptr && list_length(call->args) == 1 &&
           fields_of(nth<TargetEntry>(call->args, 0)->expr).all([](Expr* field) { return as_column(field) != 0; });
}

// Even a value that reads no column, as 1 / $1, is computed only for the rows that a pivot picks. And those that it
// leaves out may be so large that their total overflows, unless it is a numeric.
bool may_fail_unguarded(const Aggref* call) {
    const bool has_narrow_range = Vec<Oid>{FLOAT4OID, FLOAT8OID, INTERVALOID, MONEYOID}.contains(call->aggtype);
    return value_may_fail(expr_of(call)) || (has_narrow_range && !Split::ignores_duplicates(call));
}

class EarlyAggregation {
public:
    explicit EarlyAggregation(const AggregatedMember& subject)
        : subject_(subject), region_(subject.input), full_join_(subject.side >= 0 ? edit(member().rel) : nullptr),
          target_(full_join_ != nullptr ? full_join_->inputs[subject.side] : member().rel),
          is_nullable_(member().kind == JoinKind::left || full_join_ != nullptr),
          may_drop_rows_(region_.members.size() > 1 || !region_.conditions.empty() || is_nullable_),
          split_(is_nullable_) {}

    Rel* build() {
        choose_early_keys();
        choose_keys_of_joins();
        if (!try_to_split_aggregates())
            return nullptr;
        const Cols keys = partial_keys();
        if (!can_group_by(keys)) // json has no equality
            return nullptr;
        if (!columns_told_apart().list().all(has_exact_equality)) // 1.0 and 1.00, as above
            return nullptr;
        if (may_drop_rows_ && !keys.empty() && seems_unique(target_, keys)) // each row would be a group
            return nullptr;
        Rel* partial = partial_step(keys);
        if (partial == nullptr)
            return nullptr;

        if (full_join_ != nullptr)
            full_join_->inputs[subject_.side] = partial;
        member().rel = full_join_ != nullptr ? full_join_ : partial;
        Rel* merged = edit(subject_.aggregate);
        merged->inputs = {region_.assemble()};
        merged->defs = split_.merges;
        return made_by(aggregate_early.name, project(made_by(aggregate_early.name, merged), results_));
    }

private:
    Member& member() { return region_.members[subject_.member]; }

    bool can_evaluate_early(const Expr* expr) const {
        const Cols read = columns_in(expr);
        if (!(read & region_.columns()).within(outputs(target_))) // sum(s.amount * c.rate) needs the join
            return false;
        if (may_drop_rows_ && may_fail(without_magnitudes(expr))) // sum(1 / qty), if the join drops each qty of 0
            return false;
        if (may_drop_rows_ && !read.within(outputs(target_))) // it reads an enclosing query's row
            return false;
        return !has_correlated_subquery(expr) && sources_take(expr);
    }

    // A source that has no exact average may still have the sum and the count.
    bool sources_take(const Expr* expr) const {
        if (ships_with(expr, target_))
            return true;
        const Aggref* call = AS(Aggref, expr);
        if (call == nullptr || !Split::can_merge(call))
            return false;
        Split trial(false);
        if (trial.merged(call) == nullptr)
            return false;
        return trial.partials.all([&](const Def& partial) { return ships_with(partial.value, target_); });
    }

    // Below an outer join, coalesce(x, 0) would be NULL for the rows that the join adds, and not 0.
    bool is_same_for_added_rows(const Expr* value) const {
        return !is_nullable_ || is_null_without(value, outputs(target_));
    }

    bool can_be_early_key(const Expr* value) const {
        return columns_in(value).meets(outputs(target_)) && can_evaluate_early(value);
    }

    // GROUP BY extract(year FROM sold_on) needs a partial group for each year, not for each day.
    void choose_early_keys() {
        const Cols final_keys = columns_of(subject_.aggregate->keys);
        const Vec<Def> computed_keys = region_.defs.where([&](const Def& def) { return final_keys.has(def.column); });
        region_.defs = {};
        for (const Def& key : computed_keys) {
            const bool is_early = is_same_for_added_rows(key.value) && can_be_early_key(key.value);
            (is_early ? early_keys_ : region_.defs).push(key);
        }
    }

    // The condition, with a key in place of what it computes from the target to compare with another input.
    Expr* over_early_keys(Expr* condition, bool sees_added_rows) {
        Comparison comparison = as_comparison(condition, outputs(target_));
        if (!comparison || !columns_in(comparison.right).meets(region_.columns()))
            return condition;
        Expr* value = comparison.left;
        if (as_relabeled_column(value) != 0 || comparison.collation != exprCollation(node_of(value)))
            return condition;
        if ((sees_added_rows && !is_same_for_added_rows(value)) || !can_be_early_key(value))
            return condition;
        Expr* key = var(define(early_keys_, value, "key"));
        return with_children(condition, [&](Node* sides) {
            return replace_nodes(sides, [&](Node* node) { return node == node_of(value) ? key : nullptr; });
        });
    }

    // ON date_trunc('month', s.sold_on) = b.month needs a partial group for each month.
    void choose_keys_of_joins() {
        const auto replace = [&](Vec<Expr*>& conditions, bool sees_added_rows) {
            for (Expr*& condition : conditions)
                condition = over_early_keys(condition, sees_added_rows);
        };
        if (full_join_ != nullptr)
            replace(full_join_->conditions, false);
        for (Member& other : region_.members)
            replace(other.on, &other != &member() || full_join_ != nullptr);
        replace(region_.conditions, true);
    }

    // The value as a column of the partial step, if it can be one.
    Expr* as_early_key(Expr* value) {
        const bool is_early = as_column(value) == 0 && is_same_for_added_rows(value) && can_be_early_key(value);
        return is_early ? var(define(early_keys_, value, "key")) : value;
    }

    // For an aggregate that skips NULL, which is what a row becomes that its filter rejects.
    const Aggref* over_filtered_key(const Aggref* call) {
        Expr* value = nth<TargetEntry>(call->args, 0)->expr;
        Expr* key = as_early_key(call->aggfilter != nullptr ? choose(call->aggfilter, value) : value);
        return as_column(key) != 0 ? with_argument(call, key, nullptr) : call;
    }

    // count(DISTINCT lower(x)) FILTER (WHERE y > 0) needs one key, not all the values of x and y.
    const Aggref* over_early_key(const Aggref* call) {
        if (call->aggdistinct == NIL || list_length(call->args) != 1 || is_over_distinct_columns(expr_of(call)))
            return call;
        if (const RowExpr* row = AS(RowExpr, nth<TargetEntry>(call->args, 0)->expr)) {
            if (call->aggfilter != nullptr)
                return call;
            RowExpr* keyed = shallow_copy(row);
            keyed->args = list_from(vec_of<Expr>(row->args).map([&](Expr* field) { return as_early_key(field); }));
            return with_argument(call, expr_of(keyed), nullptr);
        }
        Aggref* plain = shallow_copy(call);
        plain->aggdistinct = NIL;
        // Those that can be merged skip NULL.
        return Split::can_merge(plain) && can_evaluate_early(expr_of(call)) ? over_filtered_key(call) : call;
    }

    // Which of several equal values a percentile yields is left to chance in PostgreSQL too.
    Expr* from_counts(const Aggref* original) {
        const Aggref* call = over_filtered_key(original);
        Expr* result = split_.from_counts(call);
        if (call->aggfilter == nullptr && as_column(nth<TargetEntry>(call->args, 0)->expr) != 0)
            comparing_merges_ |= columns_in(result);
        return result;
    }

    bool can_compute_in_partial_step(const Aggref* call) const {
        if (!Split::can_merge(call)) // a median of medians is no median
            return false;
        if (may_drop_rows_ && may_overflow(call) && !has_float_total(call)) // in a group that the join drops
            return false;
        // The rows that a left join adds are in no partial group, so the aggregate must do without them.
        if (is_nullable_ && !Split::can_merge_added_rows(call))
            return false;
        return can_evaluate_early(expr_of(call));
    }

    // The partial step also aggregates the values that the condition rejects, so they must not fail.
    Expr* from_pivot(const Aggref* call) {
        const Pivot pivot = as_pivot(call);
        if (pivot.plain == nullptr || !columns_in(expr_of(pivot.plain)).meets(outputs(target_)) ||
            may_fail_unguarded(pivot.plain) || !can_compute_in_partial_step(pivot.plain))
            return nullptr;
        has_weighted_aggregate_ |= pivot.zeros != nullptr;
        Expr* picked = split_.merged(pivot.plain, pivot.condition);
        return pivot.zeros != nullptr ? coalesce(picked, split_.weighted(pivot.zeros)) : picked;
    }

    // Null if the partial step cannot compute it.
    Expr* from_partial_step(const Aggref* call, Col column) {
        if (can_compute_in_partial_step(call))
            return split_.merged(call);
        if (Expr* result = from_pivot(call))
            return result;
        const Vec<TargetEntry*> arguments = vec_of<TargetEntry>(call->args);
        const auto is_same = [&](const TargetEntry* argument) { return is_same_for_added_rows(argument->expr); };
        if (Split::is_regression(call) && arguments.any(is_same) && can_evaluate_early(expr_of(call)))
            return split_.merged_regression(call);
        if (!is_only_first_element_read(column) || !Split::can_merge_first(call))
            return nullptr;
        const bool takes_added_rows = arguments.all(is_same) && (!is_nullable_ || call->aggfilter == nullptr);
        return takes_added_rows && can_evaluate_early(expr_of(call)) ? split_.merged_first(call) : nullptr;
    }

    // False if an aggregate can neither be computed early nor be weighted, as string_agg cannot.
    bool try_to_split_aggregates() {
        for (const Def& def : subject_.aggregate->defs) {
            const Aggref* call = AS(Aggref, substitute(def.value, subject_.input.defs));
            if (call == nullptr) { // GROUPING
                split_.merges.push(def);
                continue;
            }
            split_.splits_magnitudes = may_drop_rows_ && may_overflow(call) && sources_take_magnitudes(call, target_);
            Expr* result = from_partial_step(call, def.column);
            has_weighted_aggregate_ |= result == nullptr;
            if (result == nullptr)
                result = Split::can_use_counts(call) ? from_counts(call) : split_.weighted(over_early_key(call));
            if (result == nullptr)
                return false;
            results_.push({def.column, labeled_as(def.column, result)});
        }
        return true;
    }

    Cols read_by_joins() const {
        const Cols read = region_.used_columns(columns_of(region_.defs));
        return full_join_ != nullptr ? read | columns_in(full_join_->conditions) : read;
    }

    // The target's columns that are read after the partial step by something other than a grouping.
    Cols columns_told_apart() const {
        Cols read = read_by_joins();
        for (const Def& merge : split_.merges)
            if (!is_over_distinct_columns(merge.value) && !comparing_merges_.has(merge.column))
                read |= columns_in(merge.value);
        return read & outputs(target_);
    }

    // All that is read of the target after the partial step.
    Cols partial_keys() const {
        Cols read = read_by_joins() | columns_of(subject_.aggregate->keys);
        for (const Def& merge : split_.merges)
            read |= columns_in(merge.value);
        return (read & outputs(target_)) | columns_of(early_keys_);
    }

    // Without keys, an empty branch still yields a row. It is harmless only where nothing but its totals is read.
    // In SELECT max(c.name) FROM sales, customer c, it would join the customers though there is no sale.
    bool must_hide_empty_branches(Cols keys) const {
        if (!keys.empty())
            return false;
        const bool would_make_a_group = !subject_.aggregate->is_scalar_aggregate();
        return may_drop_rows_ || would_make_a_group || has_weighted_aggregate_ || split_.partials.empty();
    }

    Rel* partial_step(Cols keys) {
        Vec<Expr*> having;
        if (must_hide_empty_branches(keys))
            having.push(operate(var(split_.row_count()), ">", integer(0)));
        Vec<Rel*> branches;
        for (Rel* branch : branches_of(target_)) {
            Rel* partial = aggregate(project(branch, early_keys_), default_keys(keys), split_.partials);
            partial->is_partial = true;
            if (is_remote(branch) && !is_remote(project(partial, split_.picks))) // its rows would be fetched anyway
                return nullptr;
            // A branch that the hub computes is handed back to the planner, which may aggregate earlier still within
            // it.
            Rel* finished = is_remote(partial) ? partial : subject_.finish(partial);
            branches.push(project(filter(finished, having), split_.picks));
        }
        return branches.size() == 1 ? branches[0] : with_inputs(target_, branches);
    }

    const AggregatedMember& subject_;
    Region region_;  // becomes the input of the merging step
    Rel* full_join_; // null unless the target is one side of it
    Rel* target_;
    bool is_nullable_;   // an outer join adds rows to the target
    bool may_drop_rows_; // joins or conditions stand between the target and the aggregate
    bool has_weighted_aggregate_ = false;
    Split split_;
    Vec<Def> early_keys_;   // computed before the partial step, and among its keys
    Cols comparing_merges_; // those that only order the values of a key
    Vec<Def> results_;      // the original aggregates, from the merged ones
};

// Such a member is evaluated for each row of the target, and would now be for each partial group.
// ON c.id = s.customer_id AND random() < 0.5 would keep or drop a customer's sales all together.
bool is_volatile_per_row(const Member& member) {
    const Shape& shape = shape_of(member.rel);
    return member.on.any(is_volatile) || (shape.is_volatile && !shape.free.empty());
}

Rel* rewrite(const AggregatedMember& subject) {
    const JoinKind kind = subject.input.members[subject.member].kind;
    if (kind == JoinKind::semi || kind == JoinKind::anti) // its rows never reach the aggregate
        return nullptr;
    if (subject.input.members.any(is_volatile_per_row))
        return nullptr;
    if (subject.side >= 0 && shape_of(subject.input.members[subject.member].rel).is_volatile)
        return nullptr;
    return EarlyAggregation(subject).build();
}

} // namespace

const Rule<AggregatedMember> aggregate_early{RuleName("aggregate_early"), rewrite, Credit::where_marked};

} // namespace braid
