// Cuts a placed query into fragments: each largest part that one source can run becomes a remote statement.
#pragma once

#include "planner/alternatives.h"

namespace braid::planner {

struct HubShare {
    Rel* rel;     // with `fragments` nodes for the rest. It names subqueries of its own, which are cut likewise
    Text refusal; // if not null, why a statement cannot be written after all
};

HubShare cut(const Subquery& plan, bool is_whole_statement, Notes& notes, const Vec<const Detour*>& detours = {});

} // namespace braid::planner
