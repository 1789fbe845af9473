// Offload hands joins and aggregates across sources to a parallel engine. This is how the rest of Braid sees it.
#pragma once

#include "planner/alternatives.h"

namespace braid::offload {

// To be called while the library is loaded.
void install();

planner::Alternatives* alternatives(bool is_barred);

} // namespace braid::offload
