// A plan that reads stored results checks, each time it starts, that it still may. If not, it is planned again.
#pragma once

#include "executor/fragment.h"
#include "stored/matching/choice.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace braid::executor {

// Adds a node that holds the choice and shows it in EXPLAIN. `notes` is NIL if another node shows them.
// `query` is the statement before Braid changed it, and `options` are the planner's.
void attach_stored_choice(PlannedStmt* plan, const StoredChoice& choice, List* notes, Query* query, int options);

// Set by the planner.
inline PlannedStmt* (*plan_again)(Query* query, Text text, int options, ParamListInfo parameters,
                                  bool may_use_stored) = nullptr;

void install_stored_check();

} // namespace braid::executor
