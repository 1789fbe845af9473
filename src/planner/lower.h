// Turns the hub's share of a query back into a Query, for PostgreSQL's planner.
#pragma once

#include "executor/fragment.h"

namespace braid::planner {

// Each `fragments` node becomes a call of braid.fragment, whose first argument is its position in `sets`.
Query* lower(const Rel* root, const Vec<Col>& columns, Vec<FragmentSet*>& sets);

} // namespace braid::planner
