// Has PostgreSQL's planner take calls of braid.fragment for remote statements, and make the Custom Scan of each.
#pragma once

#include "executor/fragment.h"

namespace braid {

// Marks the planner's own calls of braid.fragment. The parser gives no node this location.
constexpr int fragment_call_location = -2;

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

namespace executor {

void install_placeholder_hooks();

} // namespace executor
} // namespace braid
