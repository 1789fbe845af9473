// Moves joins and aggregates whose inputs are in different places to a parallel engine.
#pragma once

#include "query/rel.h"

namespace braid {

// The engine is workspace->engine. The operators above those that were moved follow them if the writer accepts them.
Rel* offload(Rel* rel, Cols needed);

// Whether the engine streams or directly reads any input of the node.
bool is_offloaded(const Rel* rel);

// The same rows without the engine.
Rel* without_offload(Rel* rel);

// What a streamed input's column is stored as. A number of no declared scale gets the one that its values have.
int32 stored_typmod(const Rel* input, Col column);

} // namespace braid
