// Moves joins and aggregates whose inputs are in different places to a parallel engine.
#pragma once

#include "query/rel.h"

namespace braid::offload {

// The operators above those that were moved follow them if the writer accepts them.
Rel* move_to_engine(Rel* rel, Cols needed, Site engine);

// What a streamed input's column is stored as. A number of no declared scale gets the one that its values have.
int32 scratch_typmod(const Rel* input, Col column, Site engine);

} // namespace braid::offload
