#include "executor/gathered_cursor.h"

#include "executor/volatile_calls.h"
#include "remote/writes.h"

extern "C" {
#include <access/xact.h>
#include <executor/executor.h>
}

namespace braid::executor {

// A volatile function and a row lock have their effect when the row is fetched, so they cannot run ahead.
bool must_gather_rows(const QueryDesc* query, const Vec<Reader*>& readers) {
    const PlannedStmt* plan = query->plannedstmt;
    if (XactReadOnly || query->operation != CMD_SELECT || plan->hasModifyingCTE || plan->rowMarks != NIL)
        return false;
    const bool has_lookups_at_risk =
        readers.any([](const Reader* reader) { return !reader->is_sure_to_run() && reader->may_be_overtaken(); });
    const bool has_functions_at_risk = plan->invalItems != NIL && remote::has_written_where_it_shows();
    return (has_lookups_at_risk || has_functions_at_risk) && !plan_may_see_changes(query->planstate);
}

PlannedStmt* with_room_for_rows(const PlannedStmt* plan) {
    Material* store = makeNode(Material);
    store->plan.targetlist = plan->planTree->targetlist;
    store->plan.lefttree = plan->planTree;
    PlannedStmt* stored = shallow_copy(plan);
    stored->planTree = &store->plan;
    return stored;
}

void gather_rows(QueryDesc* query) {
    for (TupleTableSlot* row = ExecProcNode(query->planstate); !TupIsNull(row);)
        row = ExecProcNode(query->planstate);
    ExecReScan(query->planstate);
}

} // namespace braid::executor
