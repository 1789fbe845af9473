// What Braid knows better than a columnar engine's own planner.
#pragma once

#include "query/rule.h"

namespace braid {

extern const Rule<Subtree> count_in_bitmaps;
extern const Rule<Subtree> find_extreme_by_order;

// For a plan that has been placed.
Rel* with_quicker_aggregates_in_engine(Rel* root);

} // namespace braid
