// Takes out of a remote statement the conditions that the hub can test before it contacts the source.
#pragma once

#include "query/rel.h"

namespace braid::planner {

// A remote statement's rows, and a condition for the hub to test first: if it is not true, there are none.
struct Gated {
    Rel* rel;
    Expr* gate; // null: always run
};

// The statement also gets its keys in the form that the source reads.
Gated with_gate(Rel* fragment, Site site);

// The part of that gate which the query itself demands, and does not merely follow from bounds; or null.
Expr* own_gate(Rel* fragment, Site site);

} // namespace braid::planner
