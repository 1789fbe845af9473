// Computes a correlated aggregate for all keys at once.
//   before: SELECT (SELECT count(*) FROM sales s WHERE s.customer_id = c.id) FROM customer c
//   after:  SELECT coalesce(n, 0) FROM customer c
//           LEFT JOIN (SELECT customer_id, count(*) AS n FROM sales GROUP BY 1) s ON s.customer_id = c.id
// Requires: outer columns appear only in equalities, each of which selects one group, and the aggregates cannot
// fail on groups that nobody asks for. A customer without sales has no group, yet counts 0 and not NULL.

#include "query/build.h"
#include "query/facts.h"
#include "query/split.h"
#include "query/workspace.h"
#include "rules/magnitudes.h"
#include "rules/subqueries/subqueries.h"

extern "C" {
#include <access/transam.h>
#include <catalog/pg_aggregate_d.h>
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

bool is_count(const Aggref* call) {
    return call->aggfnoid == F_COUNT_ || call->aggfnoid == F_COUNT_ANY || call->aggfnoid == F_REGR_COUNT;
}

// Other aggregates may have a value for no rows, which is not known here.
bool can_move(const Def& def) {
    const Aggref* call = AS(Aggref, def.value);
    return call != nullptr && call->aggfnoid < FirstGenbkiObjectId && call->aggkind != AGGKIND_HYPOTHETICAL;
}

// The aggregate, grouped also by what it compares with outer columns. Those comparisons are added to `on`.
Rel* grouped_by_correlation(const Rel* original, Cols outer, Vec<Expr*>& on) {
    Region region = flatten(original->input());
    const Cols own = region.columns();
    Rel* grouped = map_expressions(original, [&](Expr* call) { return substitute(call, region.defs); });
    region.defs = region.defs.where([&](const Def& def) { return columns_of(original->keys).has(def.column); });
    Cols added;
    const Vec<Expr*> conditions = region.conditions;
    region.conditions = {};
    for (Expr* condition : conditions) {
        Comparison equality = as_comparison(condition, own);
        if (!columns_in(condition).meets(outer)) {
            region.conditions.push(condition);
        } else if (!columns_in(condition).meets(own)) { // c.country = 'NO' keeps or drops whole groups
            on.push(condition);
        } else if (equality.is_equality() && !may_fail(equality.left)) {
            Col key = as_relabeled_column(equality.left);
            if (key == 0) { // lower(s.email) = c.email
                key = define(region.defs, equality.left, "key");
                equality.left = var(key);
            }
            on.push(compare(equality));
            added.add(key);
        } else { // s.amount > c.credit takes other rows for each customer, so no grouping serves all
            return nullptr;
        }
    }
    if (added.empty() || on.contains(nullptr)) // no equality, or one whose operator cannot be found again
        return nullptr;
    if (!can_group_by(added | columns_of(original->keys)))
        return nullptr;
    // The join must compare as the grouping does. If it ignored case, 'a' and 'A' would be two groups for one customer.
    if (!added.within(pinned_by(on, added)))
        return nullptr;
    grouped->keys.append(default_keys(added - columns_of(original->keys)));
    grouped->inputs = {region.assemble()};
    // sum(s.amount * c.rate) still reads the customer.
    return shape_of(grouped).free.meets(outer) ? nullptr : grouped;
}

Vec<Def> totals_that_may_overflow(const Rel* grouped) {
    return grouped->defs.where([&](const Def& def) {
        const auto* call = castNode(Aggref, def.value);
        return may_overflow(call) && sources_take_magnitudes(call, grouped->input());
    });
}

// Leaves only partial results of the aggregates that may overflow, and adds their last steps to `finished`. Those
// repeat a condition of the join, or a filter on their results would be moved below it.
bool try_to_finish_after_join(Rel* grouped, const Vec<Expr*>& on, Vec<Def>& finished) {
    Split split(false);
    split.splits_magnitudes = true;
    for (const Def& def : totals_that_may_overflow(grouped)) {
        const auto* call = castNode(Aggref, def.value);
        if (!has_float_total(call) || !(Split::can_merge(call) || Split::is_regression(call)))
            return false;
        Expr* result = Split::can_merge(call) ? split.merged(call) : split.merged_regression(call);
        finished.push({def.column, labeled_as(def.column, choose(on[0], split.of_only_part(result)))});
    }
    const Cols moved = columns_of(finished);
    grouped->defs = grouped->defs.where([&](const Def& def) { return !moved.has(def.column); }) + split.partials;
    return true;
}

// `steps`: the projections and filters over the aggregate, the lowest last.
Rel* below_steps(Rel* rel, const Vec<const Rel*>& steps) {
    for (int index = steps.size() - 1; index >= 0; --index)
        rel = with_inputs(edit(steps[index]), {rel});
    return rel;
}

// Joins an aggregate that had no GROUP BY, with 0 for the counts of a missing group.
Rel* join_scalar(Rel* outer, Rel* grouped, const Vec<Expr*>& on, const Vec<const Rel*>& above) {
    Vec<Def> counts, finished;
    grouped = edit(grouped);
    if (!try_to_finish_after_join(grouped, on, finished))
        return nullptr;
    for (Def& def : grouped->defs) {
        if (!is_count(AS(Aggref, def.value)))
            continue;
        const Col found = new_column(type_of(def.column));
        counts.push({def.column, coalesce(var(found), bigint(0))});
        def.column = found;
    }
    Rel* rel = project(join({{outer}, {grouped, JoinKind::left, on}}, {}), counts);
    return below_steps(project(rel, finished), above);
}

// Joins an aggregate with GROUP BY whose totals may overflow. All that reads them must be able to wait for the join.
Rel* join_unfinished(const LateralJoin& lateral, Rel* grouped, const Vec<Expr*>& on, const Vec<const Rel*>& above) {
    const Member& member = lateral.member;
    const bool keeps_all_groups = member.kind == JoinKind::left && member.on.empty() && above.empty();
    if (member.kind != JoinKind::inner && !keeps_all_groups)
        return nullptr;
    Vec<Def> finished;
    grouped = edit(grouped);
    if (!try_to_finish_after_join(grouped, on, finished))
        return nullptr;
    Rel* joined = member.kind == JoinKind::inner ? join({{lateral.outer}, {grouped}}, on)
                                                 : join({{lateral.outer}, {grouped, JoinKind::left, on}}, {});
    return below_steps(project(joined, finished), above);
}

Rel* rewrite(const LateralJoin& lateral) {
    Rel* outer = lateral.outer;
    const Member& member = lateral.member;
    Vec<const Rel*> above;
    const Rel* rel = member.rel;
    while (rel->op == Op::project || rel->op == Op::filter) {
        above.push(rel);
        rel = rel->input();
    }
    if (rel->op != Op::aggregate || !rel->sets.empty() || !rel->defs.all(can_move))
        return nullptr;
    const bool always_one_row = rel->keys.empty() && above.all([](const Rel* step) { return step->op == Op::project; });
    // Without GROUP BY there is a row even for a customer without sales, which HAVING, ON or EXISTS would have to
    // judge.
    const bool is_only_read = member.on.empty() && member.kind != JoinKind::semi && member.kind != JoinKind::anti;
    if (rel->keys.empty() && !(always_one_row && is_only_read))
        return nullptr;

    Vec<Expr*> on;
    Rel* grouped = grouped_by_correlation(rel, outputs(outer), on);
    if (grouped == nullptr)
        return nullptr;
    // sum(1 / s.qty) would now be computed also for the customers that the query leaves out.
    if (grouped->defs.any([](const Def& def) { return may_fail(def.value); }))
        return nullptr;
    const auto step_may_fail = [](const Rel* step) {
        return step->conditions.any(may_fail) || step->defs.any([](const Def& def) { return may_fail(def.value); });
    };
    if (always_one_row)
        return join_scalar(outer, grouped, on, above);
    // So would these, if they stay below the join.
    if (above.any(step_may_fail))
        return nullptr;
    if (!totals_that_may_overflow(grouped).empty())
        return join_unfinished(lateral, grouped, on, above);
    grouped = below_steps(grouped, above);
    if (shape_of(grouped).free.meets(outputs(outer)))
        return nullptr;
    if (member.kind == JoinKind::inner)
        return join({{outer}, {grouped}}, on);
    return join({{outer}, {grouped, member.kind, member.on + on}}, {});
}

} // namespace

const Rule<LateralJoin> decorrelate_aggregates{RuleName("decorrelate_aggregates"), rewrite, Credit::when_applied};

} // namespace braid
