// A plan that reads stored results checks, each time it starts, that it still may. If not, it is planned again.
#pragma once

#include "executor/fragment.h"
#include "stored/matching/choice.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace braid::stored {

// Adds a node that holds the choice and shows it in EXPLAIN. `notes` is NIL if another node shows them.
// `query` is the statement before Braid changed it, and `options` are the planner's.
void attach_choice(PlannedStmt* plan, const StoredChoice& choice, List* notes, Query* query, int options);

void install_plan_check();

} // namespace braid::stored
