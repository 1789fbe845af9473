// Plans an INSERT ... SELECT, UPDATE or DELETE as statements that run whole at the sources.
#pragma once

#include "planner/optimize.h"

namespace braid::planner {

// A SELECT of the RETURNING list, whose fragments do the writing. Its `query` is null if the hub must see each row.
HubQuery optimize_write(Query* query, ParamListInfo parameters, Vec<FragmentSet*>& sets);

} // namespace braid::planner
