#include "executor/gathered_cursor.h"

#include "executor/side_plan.h"
#include "executor/volatile_calls.h"
#include "remote/writes.h"

extern "C" {
#include <access/xact.h>
#include <executor/executor.h>
#include <utils/tuplestore.h>
}

namespace braid::executor {
namespace {

void copy_rows(QueryDesc* side_plan, Tuplestorestate* rows) {
    while (TupleTableSlot* row = next_side_row(side_plan))
        tuplestore_puttupleslot(rows, row);
    end_side_plan(side_plan);
}

} // namespace

// A volatile function and a row lock have their effect when the row is fetched, so they cannot run ahead.
bool must_gather_rows(const QueryDesc* query, const Vec<Reader*>& readers) {
    const PlannedStmt* plan = query->plannedstmt;
    if (query->operation != CMD_SELECT || plan->hasModifyingCTE || plan->rowMarks != NIL)
        return false;
    const bool has_lookups_at_risk =
        readers.any([](const Reader* reader) { return !reader->is_sure_to_run() && reader->may_be_overtaken(); });
    const bool has_functions_at_risk = plan->invalItems != NIL && remote::has_written_where_it_shows();
    const bool has_keys_at_risk = readers.any([](const Reader* reader) { return reader->needs_keys_at_once(); });
    const bool is_at_risk = has_keys_at_risk || (!XactReadOnly && (has_lookups_at_risk || has_functions_at_risk));
    return is_at_risk && !plan_may_see_changes(query->planstate);
}

PlannedStmt* with_room_for_rows(const PlannedStmt* plan) {
    Material* store = makeNode(Material);
    store->plan.targetlist = plan->planTree->targetlist;
    store->plan.lefttree = plan->planTree;
    PlannedStmt* stored = shallow_copy(plan);
    stored->planTree = &store->plan;
    return stored;
}

void gather_rows(QueryDesc* query, PlannedStmt* original) {
    EState* state = query->estate;
    for (Reader* reader : Reader::all_of(state))
        reader->stay_idle();
    MaterialState* store = castNode(MaterialState, query->planstate);
    store->tuplestorestate = tuplestore_begin_heap(true, false, work_mem);
    tuplestore_set_eflags(store->tuplestorestate, store->eflags);

    MemoryContext side_memory = AllocSetContextCreate(state->es_query_cxt, "Braid cursor", ALLOCSET_SMALL_SIZES);
    ErrorData* error = deferrable_error_of(state, [&] {
        MemoryContext caller = MemoryContextSwitchTo(side_memory);
        copy_rows(start_side_plan(original, state), store->tuplestorestate);
        MemoryContextSwitchTo(caller);
    });
    MemoryContextDelete(side_memory);
    store->eof_underlying = error == nullptr;
    if (error != nullptr)
        mark_broken(outerPlanState(store), error);
}

} // namespace braid::executor
