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

#include "query/build.h"
#include "query/facts.h"
#include "query/split.h"
#include "rules/branches.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {
namespace {

// count(DISTINCT x) compares its values just as grouping by x does, so it cannot tell equal ones apart either.
bool is_over_distinct_column(const Expr* merge) {
    const Aggref* call = AS(Aggref, merge);
    return call != nullptr && call->aggdistinct != NIL && call->aggfilter == nullptr && list_length(call->args) == 1 &&
           as_column(nth<TargetEntry>(call->args, 0)->expr) != 0;
}

class EarlyAggregation {
public:
    explicit EarlyAggregation(const AggregatedMember& subject)
        : subject_(subject), region_(subject.input), target_(region_.members[subject.member].rel),
          is_nullable_(region_.members[subject.member].kind == JoinKind::left),
          may_drop_rows_(region_.members.size() > 1 || !region_.conditions.empty()), split_(is_nullable_) {}

    Rel* build() {
        choose_early_keys();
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

        region_.members[subject_.member].rel = partial;
        Rel* merged = edit(subject_.aggregate);
        merged->inputs = {region_.assemble()};
        merged->defs = split_.merges;
        return made_by(aggregate_early.name, project(merged, results_));
    }

private:
    bool can_evaluate_early(const Expr* expr) const {
        const Cols read = columns_in(expr);
        if (!(read & region_.columns()).within(outputs(target_))) // sum(s.amount * c.rate) needs the join
            return false;
        if (may_drop_rows_ && may_fail(expr)) // sum(1 / qty), where the join drops the rows whose qty is 0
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

    // GROUP BY extract(year FROM sold_on) needs a partial group for each year, not for each day.
    void choose_early_keys() {
        const Cols final_keys = columns_of(subject_.aggregate->keys);
        const Vec<Def> computed_keys = region_.defs.where([&](const Def& def) { return final_keys.has(def.column); });
        region_.defs = {};
        for (const Def& key : computed_keys) {
            // Below a left join, coalesce(x, 0) would be NULL for the rows that the join adds, and not 0.
            const bool is_early = !is_nullable_ && !columns_in(key.value).empty() && can_evaluate_early(key.value);
            (is_early ? early_keys_ : region_.defs).push(key);
        }
    }

    // count(DISTINCT lower(x)) FILTER (WHERE y > 0) needs one key, not all the values of x and y.
    const Aggref* over_early_key(const Aggref* call) {
        if (call->aggdistinct == NIL || is_over_distinct_column(expr_of(call)) || is_nullable_)
            return call;
        Aggref* plain = shallow_copy(call);
        plain->aggdistinct = NIL;
        // Those that can be merged skip NULL, which is what a row becomes that the filter rejects.
        if (!Split::can_merge(plain) || !can_evaluate_early(expr_of(call)))
            return call;
        TargetEntry* argument = shallow_copy(nth<TargetEntry>(call->args, 0));
        Expr* key = call->aggfilter != nullptr ? choose(call->aggfilter, argument->expr) : argument->expr;
        argument->expr = var(define(early_keys_, key, "key"));
        Aggref* keyed = shallow_copy(call); // facts about `plain` are remembered, so it must not change
        keyed->aggfilter = nullptr;
        keyed->args = list_of(argument);
        return keyed;
    }

    bool can_compute_in_partial_step(const Aggref* call) const {
        if (!Split::can_merge(call)) // a median of medians is no median
            return false;
        // The rows that a left join adds are in no partial group, so the aggregate must do without them.
        if (is_nullable_ && !Split::can_merge_added_rows(call))
            return false;
        return can_evaluate_early(expr_of(call));
    }

    // False if an aggregate can neither be computed early nor be weighted, as string_agg cannot.
    bool try_to_split_aggregates() {
        for (const Def& def : subject_.aggregate->defs) {
            const Aggref* call = AS(Aggref, substitute(def.value, subject_.input.defs));
            if (call == nullptr) { // GROUPING
                split_.merges.push(def);
                continue;
            }
            const bool is_early = can_compute_in_partial_step(call);
            has_weighted_aggregate_ |= !is_early;
            Expr* result = is_early ? split_.merged(call) : split_.weighted(over_early_key(call));
            if (result == nullptr)
                return false;
            results_.push({def.column, labeled_as(def.column, result)});
        }
        return true;
    }

    // The target's columns that are read after the partial step by something other than a grouping.
    Cols columns_told_apart() const {
        Cols read = region_.used_columns(columns_of(region_.defs));
        for (const Def& merge : split_.merges)
            if (!is_over_distinct_column(merge.value))
                read |= columns_in(merge.value);
        return read & outputs(target_);
    }

    // All that is read of the target after the partial step.
    Cols partial_keys() const {
        Cols read = region_.used_columns(columns_of(region_.defs)) | columns_of(subject_.aggregate->keys);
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
            if (is_remote(branch) && !is_remote(partial)) // its rows would be fetched all the same
                return nullptr;
            // A branch that the hub computes is handed back to the planner, which may aggregate earlier still within
            // it.
            branches.push(filter(is_remote(partial) ? partial : subject_.finish(partial), having));
        }
        return branches.size() == 1 ? branches[0] : with_inputs(target_, branches);
    }

    const AggregatedMember& subject_;
    Region region_; // becomes the input of the merging step
    Rel* target_;
    bool is_nullable_;   // the target is the right side of a left join
    bool may_drop_rows_; // joins or conditions stand between the target and the aggregate
    bool has_weighted_aggregate_ = false;
    Split split_;
    Vec<Def> early_keys_; // computed before the partial step, and among its keys
    Vec<Def> results_;    // the original aggregates, from the merged ones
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
    return EarlyAggregation(subject).build();
}

} // namespace

const Rule<AggregatedMember> aggregate_early{RuleName("aggregate_early"), rewrite, Credit::where_marked};

} // namespace braid
