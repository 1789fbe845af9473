// Where Braid enters PostgreSQL's planning.
#pragma once

#include "planner/alternatives.h"

namespace braid::planner {

void install();

// Braid's planner hook, for a statement that has to be planned again as it starts.
PlannedStmt* plan_query(Query* query, Text text, int options, ParamListInfo parameters);

// The same for a statement that is known to reach a Braid table. `barred` gets to offer nothing, and may be null.
PlannedStmt* plan_rewritten(Query* query, Text text, int options, ParamListInfo parameters, Feature barred);

// While PostgreSQL plans plain scans of Braid tables: why their query was not rewritten.
Text why_not_rewritten();

} // namespace braid::planner
