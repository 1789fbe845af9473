#include "planner/place.h"

#include <algorithm>

#include "cost/constants.h"
#include "cost/time.h"
#include "query/expr.h"
#include "rules/branches.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid::planner {
namespace {

Rel* with_placed_inputs(Rel* rel, Cols needed) {
    Vec<Rel*> inputs;
    for (int index = 0; index < rel->inputs.size(); ++index)
        inputs.push(place(rel->inputs[index], needed_of_input(rel, index, needed)));
    return with_inputs(rel, inputs);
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

Rel* place_aggregate(Rel* rel, Cols needed) {
    if (has_joins_to_place(rel->input()))
        return place_joins(rel->input(), rel, needed);
    return quicker(best_aggregation(with_placed_inputs(rel, needed)), aggregate_before_placing(rel), needed);
}

Rel* place_window(Rel* original, Cols needed) {
    if (Rel* moved = run_rule(push_windows_below_joins, {original, needed}))
        return place(moved, needed);
    return after_rule(push_windows, {with_placed_inputs(original, needed), needed});
}

// Without an order, the hub stops reading at the limit wherever the joins run.
Rel* place_sort(Rel* original, Cols needed) {
    Rel* rel = after_rule(push_top_rows_below_joins, {original, needed});
    if (rel->count() != nullptr && !rel->order.empty() && has_joins_to_place(rel->input()))
        return place_joins(rel->input(), rel, needed);
    return best_sorting(with_placed_inputs(rel, needed));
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

} // namespace

Rel* place(Rel* rel, Cols needed) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (rel->inputs.empty() || is_remote(rel))
        return rel;
    if (has_joins_to_place(rel))
        return place_joins(rel, nullptr, needed);
    if (rel->op == Op::aggregate)
        return place_aggregate(rel, needed);
    if (rel->op == Op::window)
        return place_window(rel, needed);
    if (rel->op == Op::set_operation)
        return place_set_operation(rel, needed);

    if (rel->op == Op::sort)
        return place_sort(rel, needed);

    Rel* placed = with_placed_inputs(rel, needed);
    switch (rel->op) {
    case Op::filter: {
        Rel* input = after_rule(push_top_ranks, {.rel = placed->input(), .above = rel->conditions});
        return made_by(rel->rules, filter_at_sources(input, rel->conditions));
    }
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

} // namespace braid::planner
