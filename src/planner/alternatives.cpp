#include "planner/alternatives.h"

#include <cmath>

#include "cost/time.h"

namespace braid::planner {
namespace {

Vec<Feature> features;

} // namespace

void add_feature(Feature feature) {
    MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
    features.push(feature);
    MemoryContextSwitchTo(caller);
}

Vec<Alternatives*> alternatives_for_statement(Feature barred) {
    return features.map([&](Feature feature) { return feature(feature == barred); });
}

Vec<Subquery*> parts_of(Subquery& plan) {
    return subqueries_below(plan.rel).map(subquery_at) + Vec<Subquery*>{&plan};
}

double time_of(const Variant& variant) {
    double time = INFINITY;
    if (variant.refusal == nullptr)
        with_workspace(variant.workspace,
                       [&] { time = braid::time_of(variant.plan.rel, Cols::of(variant.plan.columns)); });
    return time;
}

} // namespace braid::planner
