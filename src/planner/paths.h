// Has PostgreSQL's planner take calls of braid.fragment for remote statements.
#pragma once

#include "executor/fragment.h"

namespace braid::planner {

// What the calls in the Query that is being planned refer to.
struct Placeholders {
    Vec<FragmentSet*> sets;
    List* notes; // packed
};

// Null unless the hub's share of a query is being planned.
inline const Placeholders* placeholders = nullptr;

template <typename Body> PlannedStmt* with_placeholders(const Placeholders* inner, Body body) {
    const Placeholders* const outer = std::exchange(placeholders, inner);
    PlannedStmt* volatile plan = nullptr;
    PG_TRY();
    { plan = body(); }
    PG_FINALLY();
    { placeholders = outer; }
    PG_END_TRY();
    return plan;
}

void install_path_hooks();
// After those, as it adjusts their paths too.
void install_hub_guards();

} // namespace braid::planner
