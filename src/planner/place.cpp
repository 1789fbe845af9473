#include "planner/place.h"

#include <algorithm>

#include "cost/constants.h"
#include "cost/time.h"
#include "query/expr.h"
#include "query/facts.h"
#include "rules/branches.h"
#include "rules/joins/joins.h"
#include "rules/unions/top_rows.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid::planner {
namespace {

Rel* with_placed_inputs(Rel* rel, Cols needed) {
    return with_inputs(rel, changed_inputs(rel, needed, place));
}

int depth_of_aggregates(const Rel* rel) {
    int depth = 0;
    for (const Rel* input : rel->inputs)
        depth = std::max(depth, depth_of_aggregates(input));
    return depth + (rel->op == Op::aggregate ? 1 : 0);
}

// A branch that is itself a join across sources is best placed knowing that only its aggregate is wanted.
Rel* aggregate_before_placing(const Rel* aggregate) {
    const Region region = flatten(aggregate->input());
    const Rel* input = region.members[0].rel;
    if (region.members.size() > 1 || input->op != Op::union_all || !input->inputs.any(has_joins_to_place) ||
        depth_of_aggregates(input) > threshold::deepest_placed_twice)
        return nullptr;
    return run_rule(aggregate_early,
                    {aggregate, region, 0, [](Rel* partial) { return place(partial, outputs(partial)); }});
}

// The matches are worth finding apart only if they are aggregated where they are found.
Rel* place_with_ranges_apart(Rel* aggregate, Cols needed) {
    Rel* apart = run_rule(match_ranges_apart, {aggregate, needed});
    if (apart == nullptr || depth_of_aggregates(aggregate->input()) > threshold::deepest_placed_twice)
        return nullptr;
    const Region region = flatten_joins(apart->input());
    Rel* early = run_rule(aggregate_early, {apart, region, 1, [](Rel* partial) { return partial; }});
    return early != nullptr ? place(early, needed) : nullptr;
}

Rel* place_aggregate(Rel* rel, Cols needed) {
    if (has_joins_to_place(rel->input())) {
        Rel* placed = place_joins(rel->input(), rel, needed);
        return quicker(placed, place_with_ranges_apart(rel, needed), needed);
    }
    return quicker(best_aggregation(with_placed_inputs(rel, needed)), aggregate_before_placing(rel), needed);
}

Rel* place_window(Rel* original, Cols needed) {
    if (Rel* moved = run_rule(push_windows_below_joins, {original, needed}))
        return place(moved, needed);
    return after_rule(push_windows, {with_placed_inputs(original, needed), needed});
}

// Without an order, the hub stops reading at the limit wherever the joins run.
Rel* place_sort_as_written(Rel* original, Cols needed) {
    Rel* rel = after_rule(push_top_rows_below_joins, {original, needed});
    if (rel->count() != nullptr && !rel->order.empty() && has_joins_to_place(rel->input()))
        return place_joins(rel->input(), rel, needed);
    return best_sorting(with_placed_inputs(rel, needed));
}

Rel* place_sort(Rel* sort, Cols needed) {
    Rel* separate = run_rule(separate_totals, {sort, needed});
    Rel* placed = place_sort_as_written(sort, needed);
    return separate != nullptr ? quicker(placed, place(separate, needed), needed) : placed;
}

bool has_operator(const Rel* rel, Op op) {
    return any_rel(rel, [&](const Rel* part) { return part->op == op; });
}

// The first rows of each group can be found at the sources once the joins run there, or if they can wait till after.
Rel* place_filtered_ranks(Rel* filter, Cols needed) {
    Rel* window = filter->input();
    const Subtree subject{window, needed_of_input(filter, 0, needed)};
    if (Rel* moved = run_rule(push_windows_below_joins, subject))
        return place(restricted(moved, filter->conditions), needed);
    Rel* placed = place_joins(window->input(), filter, needed);
    if (has_operator(window->input(), Op::window)) // each level would double the work of planning
        return placed;
    Rel* moved = run_rule(push_ranks_below_joins, subject);
    return moved != nullptr ? quicker(placed, place(restricted(moved, filter->conditions), needed), needed) : placed;
}

Rel* place_filter(Rel* filter, Cols needed) {
    const Rel* window = filter->input();
    if (window->op == Op::window && has_joins_to_place(window->input()) && window->defs.all(is_ranking) &&
        !filter->conditions.any(is_volatile))
        return place_filtered_ranks(filter, needed);
    return best_filtering(with_placed_inputs(filter, needed));
}

// Without ALL, neither side's duplicates matter.
Rel* place_set_operation(Rel* rel, Cols needed) {
    if (rel->keeps_duplicates || rel->keys.empty())
        return with_placed_inputs(rel, needed);
    return map_inputs(rel, [&](Rel* input) {
        return is_remote(input) ? after_rule(deduplicate_early, {input, outputs(rel)})
                                : place(aggregate(input, rel->keys, {}), outputs(rel));
    });
}

Rel* place_operator(Rel* rel, Cols needed) {
    if (has_joins_to_place(rel))
        return place_joins(rel, nullptr, needed);
    if (rel->op == Op::aggregate)
        return place_aggregate(rel, needed);
    if (rel->op == Op::window)
        return place_window(rel, needed);
    if (rel->op == Op::set_operation)
        return place_set_operation(rel, needed);
    if (rel->op == Op::filter)
        return place_filter(rel, needed);
    if (rel->op == Op::sort)
        return place_sort(rel, needed);

    Rel* placed = with_placed_inputs(rel, needed);
    switch (rel->op) {
    case Op::project:
        return made_by(rel->rules, project_at_sources(placed->input(), rel->defs));
    case Op::union_all:
        return union_by_site(placed->inputs, needed);

    case Op::distinct_on:
        return after_rule(push_distinct_on, {placed, needed});
    case Op::barrier: {
        Rel* separate = in_each_branch(placed, placed->input());
        return separate != nullptr ? separate : placed;
    }
    default:
        return placed;
    }
}

bool calls_output_function_on_hub(const Rel* rel) {
    if (is_remote(rel))
        return false;
    const bool was_output = rel->op == Op::function && (rel->rules & join_output_functions.name.bit()) != 0;
    return was_output || rel->inputs.any(calls_output_function_on_hub);
}

// The operator with the set-returning functions of the select lists below it at the sources; null if they cannot be.
Rel* place_with_output_functions(Rel* rel, Cols needed) {
    const bool may_shrink =
        rel->op == Op::aggregate || rel->op == Op::filter || (rel->has_limit() && !rel->order.empty());
    Rel* joined = may_shrink ? run_rule(join_output_functions, {rel, needed}) : nullptr;
    if (joined == nullptr || has_operator(joined, Op::expand)) // each level would double the work of planning
        return nullptr;
    Rel* placed = place(joined, needed);
    return calls_output_function_on_hub(placed) ? nullptr : placed;
}

} // namespace

Rel* place(Rel* rel, Cols needed) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (rel->inputs.empty() || is_remote(rel))
        return rel;
    Rel* placed = place_operator(rel, needed);
    return quicker(placed, place_with_output_functions(rel, needed), needed);
}

} // namespace braid::planner
