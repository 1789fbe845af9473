// Keeps PostgreSQL from plans for the hub's share that are slow if an estimate is far too low.
#pragma once

namespace braid::planner {

// After executor::install_placeholder_hooks, as it adjusts their paths too.
void install_hub_guards();

} // namespace braid::planner
