// Enforces required_filter on views where PostgreSQL plans the scans, and has flattened the views by then.
#pragma once

#include "pg/nodes.h"

namespace braid::writes {

// For a statement that is not rewritten as a whole. Raises the error that the same rows would raise in a SELECT.
void check_filters_of_views(Query* statement, ParamListInfo parameters);

} // namespace braid::writes
