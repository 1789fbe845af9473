// Finds the user's volatile functions, which alone see what has changed since the statement that calls them began.
#pragma once

#include "pg/nodes.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::executor {

bool may_see_changes(const void* exprs);

// For the node and all below it.
bool plan_may_see_changes(PlanState* root);

} // namespace braid::executor
