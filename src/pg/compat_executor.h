// What differs between PostgreSQL versions in running a plan.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <executor/executor.h>
#include <parser/parse_relation.h>
}

namespace braid::pg {

// The role whose privileges apply to the entry; InvalidOid for the current one.
inline Oid checked_role([[maybe_unused]] const PlannedStmt* plan, RangeTblEntry* entry) {
#if PG_VERSION_NUM >= 160000
    return entry->perminfoindex == 0 ? InvalidOid : getRTEPermissionInfo(plan->permInfos, entry)->checkAsUser;
#else
    return entry->checkAsUser;
#endif
}

// Frees the descriptor.
inline void run_to_end(QueryDesc* query) {
    ExecutorStart(query, 0);
#if PG_VERSION_NUM >= 180000
    ExecutorRun(query, ForwardScanDirection, 0);
#else
    ExecutorRun(query, ForwardScanDirection, 0, true);
#endif
    ExecutorFinish(query);
    ExecutorEnd(query);
    FreeQueryDesc(query);
}

} // namespace braid::pg
