// Aggregates one input at its sources, before the hub unions or joins it, and merges the partial results after.
//   before: SELECT c.name, avg(s.amount) FROM sales s JOIN customer c ON c.id = s.customer_id GROUP BY 1
//   after:  each branch of sales: SELECT customer_id, sum(amount), count(amount) GROUP BY 1
//           the hub:              SELECT c.name, sum(sum) / sum(count) ... JOIN customer c ... GROUP BY 1
// Requires: whatever else reads the input becomes a key of the partial step, and cannot tell equal values apart.
// An aggregate over other inputs is weighted by the partial count: a customer's credit counts once for each sale.
// So is one whose argument may fail, since the join might have dropped the row that it fails on.

#include "cost/rows.h"
#include "cost/time.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/split.h"
#include "query/stored_choice.h"
#include "query/workspace.h"
#include "rules/branches.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {
namespace {

class EarlyAggregation {
public:
    EarlyAggregation(const Rel* aggregate, const Region& input, int member)
        : aggregate_(aggregate), region_(input), input_defs_(input.defs), index_(member),
          target_(input.members[member].rel), is_nullable_(input.members[member].kind == JoinKind::left),
          drops_rows_(input.members.size() > 1 || !input.conditions.empty()), split_(is_nullable_) {}

    Rel* build(Rel* (*finish)(Rel*)) {
        const Cols final_keys = columns_of(aggregate_->keys);
        region_.defs = region_.defs.where([&](const Def& def) { return final_keys.has(def.column); });
        early_keys_ = region_.defs.where([&](const Def& def) {
            return !is_nullable_ && !columns_in(def.value).empty() && can_evaluate_early(def.value);
        });
        region_.defs = region_.defs.where([&](const Def& def) { return !columns_of(early_keys_).has(def.column); });
        if (!split_aggregates())
            return nullptr;

        Cols read = region_.used_columns(columns_of(region_.defs));
        for (const Def& merge : split_.merges)
            read |= is_distinct_column(merge.value) ? Cols() : columns_in(merge.value);
        Cols keys = read | final_keys;
        for (const Def& merge : split_.merges)
            keys |= columns_in(merge.value);
        keys = (keys & outputs(target_)) | columns_of(early_keys_);
        if (!can_group_by(keys) || !(read & outputs(target_)).list().all(has_exact_equality))
            return nullptr;

        if (drops_rows_ && !keys.empty() && seems_unique(target_, keys)) // each row would be a group
            return nullptr;
        Rel* partial = partial_step(keys, finish);
        if (partial == nullptr)
            return nullptr;
        region_.members[index_].rel = partial;
        Rel* merged = edit(aggregate_);
        merged->inputs = {region_.assemble()};
        merged->defs = split_.merges;
        return made_by(Rule::aggregate_early, project(merged, results_));
    }

private:
    // count(DISTINCT x) compares its values just as grouping by x does.
    static bool is_distinct_column(const Expr* merge) {
        const Aggref* call = AS(Aggref, merge);
        return call != nullptr && call->aggdistinct != NIL && call->aggfilter == nullptr &&
               list_length(call->args) == 1 && as_column(nth<TargetEntry>(call->args, 0)->expr) != 0;
    }

    bool can_evaluate_early(const Expr* expr) const {
        return (columns_in(expr) & region_.columns()).within(outputs(target_)) && !(drops_rows_ && may_fail(expr)) &&
               !(drops_rows_ && !columns_in(expr).within(outputs(target_))) && !has_correlated_subquery(expr) &&
               sources_take(expr);
    }

    // A source that has no exact average may still have the sum and the count.
    bool sources_take(const Expr* expr) const {
        if (ships_with(expr, target_))
            return true;
        const Aggref* call = AS(Aggref, expr);
        Split trial(false);
        return call != nullptr && Split::can_merge(call) && trial.merged(call) != nullptr &&
               trial.partials.all([&](const Def& partial) { return ships_with(partial.value, target_); });
    }

    // count(DISTINCT lower(x)) FILTER (WHERE y > 0) needs one key, not all the values of x and y.
    const Aggref* over_early_key(const Aggref* call) {
        Aggref* plain = shallow_copy(call);
        plain->aggdistinct = NIL;
        if (call->aggdistinct == NIL || !Split::can_merge(plain) || is_distinct_column(expr_of(call)) || is_nullable_ ||
            !can_evaluate_early(expr_of(call)))
            return call;
        TargetEntry* argument = shallow_copy(nth<TargetEntry>(call->args, 0));
        argument->expr = var(define(
            early_keys_, call->aggfilter != nullptr ? choose(call->aggfilter, argument->expr) : argument->expr, "key"));
        Aggref* keyed = shallow_copy(call); // facts about `plain` are remembered, so it must not change
        keyed->aggfilter = nullptr;
        keyed->args = list_of(argument);
        return keyed;
    }

    bool split_aggregates() {
        for (const Def& def : aggregate_->defs) {
            const Aggref* call = AS(Aggref, substitute(def.value, input_defs_));
            if (call == nullptr) { // GROUPING
                split_.merges.push(def);
                continue;
            }
            const bool is_early = Split::can_merge(call) && (!is_nullable_ || Split::can_merge_added_rows(call)) &&
                                  can_evaluate_early(expr_of(call));
            weighs_rows_ |= !is_early;
            Expr* result = is_early ? split_.merged(call) : split_.weighted(over_early_key(call));
            if (result == nullptr)
                return false;
            results_.push({def.column, labeled_as(def.column, result)});
        }
        return true;
    }

    Rel* partial_step(Cols keys, Rel* (*finish)(Rel*)) {
        // Without keys there is a row even for no input, which must not reach a join or make a group.
        const bool hides_empty = keys.empty() && (drops_rows_ || !aggregate_->is_scalar_aggregate() || weighs_rows_ ||
                                                  split_.partials.empty());
        const Vec<Expr*> having =
            hides_empty ? Vec<Expr*>{operate(var(split_.row_count()), ">", integer(0))} : Vec<Expr*>();
        Vec<Rel*> branches;
        for (Rel* branch : branches_of(target_)) {
            Rel* partial = aggregate(project(branch, early_keys_), default_keys(keys), split_.partials);
            partial->is_partial = true;
            if (is_remote(branch) && !is_remote(partial))
                return nullptr;
            branches.push(filter(is_remote(partial) ? partial : finish(partial), having));
        }
        return branches.size() == 1 ? branches[0] : with_inputs(target_, branches);
    }

    const Rel* aggregate_;
    Region region_;
    Vec<Def> input_defs_;
    int index_;
    Rel* target_;
    bool is_nullable_;
    bool drops_rows_;
    bool weighs_rows_ = false; // some aggregate runs on the partial rows themselves
    Split split_;
    Vec<Def> early_keys_;
    Vec<Def> results_;
};

bool is_stored_on_hub(const Rel* rel) {
    const Rel* table = rel->op == Op::filter ? rel->input() : rel;
    return table->op == Op::local && table->table != nullptr &&
           workspace->stored->uses.any([&](const StoredUse& use) { return use.relid == table->table->relid; });
}

// PostgreSQL joins and sorts all the rows of a summary or cache before it aggregates them.
Rel* aggregate_stored_early(const Rel* aggregate) {
    constexpr double least_reduction = 8;
    const Region region =
        flatten(aggregate->input(), [](const Rel* rel) { return is_remote(rel) || is_stored_on_hub(rel); });
    const bool sorts = aggregate->defs.any(
        [](const Def& def) { return IsA(def.value, Aggref) && AS(Aggref, def.value)->aggdistinct != NIL; });
    for (int index = 0;
         index < region.members.size() && (sorts || region.members.size() > 1 || !aggregate->sets.empty()); ++index) {
        Rel* target = region.members[index].rel;
        double rows = rows_of(target);
        Rel* early = is_stored_on_hub(target)
                         ? aggregate_early(aggregate, region, index, [](Rel* partial) { return partial; })
                         : nullptr;
        if (early == nullptr)
            continue;
        each_rel(early, [&](const Rel* part) {
            if (part->is_partial && any_rel(part, [&](const Rel* below) { return below == target; }))
                rows = rows_of(part);
        });
        if (rows * least_reduction < rows_of(target))
            return early;
    }
    return nullptr;
}

} // namespace

Rel* aggregate_early(const Rel* aggregate, const Region& input, int member, Rel* (*finish)(Rel*)) {
    const JoinKind kind = input.members[member].kind;
    if (!is_enabled(Rule::aggregate_early) || kind == JoinKind::semi || kind == JoinKind::anti ||
        input.members.any([](const Member& any) {
            return any.on.any(is_volatile) || (shape_of(any.rel).is_volatile && !shape_of(any.rel).free.empty());
        }))
        return nullptr;
    return EarlyAggregation(aggregate, input, member).build(finish);
}

Rel* best_aggregation(Rel* aggregate) {
    if (is_remote(aggregate))
        return aggregate;
    if (Rel* separate = aggregate_branches(aggregate))
        return separate;
    if (Rel* early = workspace->stored != nullptr && !workspace->stored->uses.empty()
                         ? aggregate_stored_early(aggregate)
                         : nullptr)
        return early;
    const Region region = flatten(aggregate->input(), is_remote);
    // One row a branch can hardly be beaten, and a thousand branches take long to estimate.
    if (region.members.size() == 1 && region.conditions.empty() && aggregate->is_scalar_aggregate() &&
        has_remote_branch(region.members[0].rel) && aggregate->defs.all([&](const Def& def) {
            return IsA(def.value, Aggref) && Split::can_merge(AS(Aggref, def.value)) &&
                   ships_with(substitute(def.value, region.defs), region.members[0].rel);
        }))
        if (Rel* early = aggregate_early(aggregate, region, 0, best_aggregation))
            return early;
    double largest = 0;
    for (const Member& member : region.members)
        largest = Max(largest, has_remote_branch(member.rel) ? rows_of(member.rel) : 0);

    Rel* best = aggregate;
    for (int index = 0; index < region.members.size(); ++index) {
        Rel* target = region.members[index].rel;
        // Shrinking a much smaller input cannot matter.
        if (rows_of(target) * 4 < largest || !(has_remote_branch(target) || target->op == Op::union_all))
            continue;
        Rel* early = aggregate_early(aggregate, region, index, best_aggregation);
        // On tiny tables the times hardly differ, and an early aggregate is the better bet should they have grown.
        constexpr double tie_ms = 0.5;
        if (early != nullptr &&
            time_of(early, outputs(aggregate)) < time_of(best, outputs(aggregate)) + (best == aggregate ? tie_ms : 0))
            best = early;
    }
    return best;
}

} // namespace braid
