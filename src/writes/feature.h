// Writes, as the rest of Braid sees them. Those that run row by row also come through the callbacks in fdw/modify.h.
#pragma once

#include "planner/alternatives.h"

namespace braid::writes {

// To be called while the library is loaded.
void install();

planner::Alternatives* alternatives(bool is_barred);

} // namespace braid::writes
