// Finds the scans that a write of their own statement could overtake, as in
//   WITH gone AS (DELETE FROM t RETURNING id) SELECT (SELECT name FROM t WHERE id = gone.id) FROM gone
// The source would show a lookup what has been written by then. So such a scan is sent once, before any write, and
// the hub keeps its rows.
#pragma once

#include "pg/compat_planner.h"

namespace braid::writes {

// For a scan of the foreign table at this level of the statement.
bool may_be_overtaken(const PlannerInfo* root, Oid relid);

} // namespace braid::writes
