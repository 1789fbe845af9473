// Summaries, caches and the advisor, as the rest of Braid sees them.
#pragma once

#include "planner/alternatives.h"

namespace braid::stored {

// To be called while the library is loaded, after the other hooks on the executor's start: a plan that may no longer
// read a stored result is replaced before they see it.
void install();

planner::Alternatives* alternatives(bool is_barred);

} // namespace braid::stored
