// What PostgreSQL's planner and executor make of a relation's constraints and privileges, by version.
#pragma once

#include "pg/compat_planner.h"

namespace braid::pg {

// From version 17 the planner folds IS NULL on a column that is NOT NULL, also that of a foreign table.
inline void forget_not_null([[maybe_unused]] RelOptInfo* rel, [[maybe_unused]] AttrNumber column) {
#if PG_VERSION_NUM >= 170000
    rel->notnullattnums = bms_del_member(rel->notnullattnums, column);
#endif
}

} // namespace braid::pg
