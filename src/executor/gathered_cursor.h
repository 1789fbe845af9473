// A cursor whose lookups a later write could overtake, at a source that cannot hold a snapshot for them, computes all
// its rows when it is opened. They wait in a Material node above its plan, which also lets it scroll. An error waits
// behind the rows that came before it. The plan runs as a side plan, so that the error leaves nothing half done.
#pragma once

#include "executor/reader.h"

extern "C" {
#include <executor/execdesc.h>
}

namespace braid::executor {

// For a query that has started, and has sent no fragment yet.
bool must_gather_rows(const QueryDesc* query, const Vec<Reader*>& readers);

// Start it with EXEC_FLAG_REWIND. The given plan is left as it is.
PlannedStmt* with_room_for_rows(const PlannedStmt* plan);

// For a query that has started with such a plan.
void gather_rows(QueryDesc* query, PlannedStmt* original);

} // namespace braid::executor
