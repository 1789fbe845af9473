// A plan that a node makes and runs by itself, under its statement's snapshot: a fallback, or an input of a prelude.
#pragma once

#include "executor/placeholders.h"
#include "pg/compat_planner.h"

extern "C" {
#include <executor/executor.h>
#include <optimizer/planner.h>
}

namespace braid::executor {

// Braid has already cut it, so only PostgreSQL's planning remains. That is put off, as most side plans never run.
inline PlannedStmt* finish_planning(List* packed, ParamListInfo parameters) {
    const Placeholders own{vec_of<List>(nth<List>(packed, 1)).map(unpack_fragments)};
    return with_placeholders(
        &own, [&] { return standard_planner(deep_copy(nth<Query>(packed, 0)), nullptr, 0, parameters); });
}

inline QueryDesc* start_side_plan(PlannedStmt* plan, const EState* state) {
    QueryDesc* query = CreateQueryDesc(plan, state->es_sourceText, state->es_snapshot, InvalidSnapshot, None_Receiver,
                                       state->es_param_list_info, state->es_queryEnv, 0);
    pg::start_executor(query);
    return query;
}

inline QueryDesc* start_side_plan(List* packed, const EState* state) {
    return start_side_plan(finish_planning(packed, state->es_param_list_info), state);
}

// Null at the end.
inline TupleTableSlot* next_side_row(QueryDesc* query) {
    MemoryContext caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
    query->estate->es_direction = ForwardScanDirection;
    TupleTableSlot* row = ExecProcNode(query->planstate);
    MemoryContextSwitchTo(caller);
    return TupIsNull(row) ? nullptr : row;
}

inline void end_side_plan(QueryDesc* query) {
    standard_ExecutorFinish(query);
    standard_ExecutorEnd(query);
    FreeQueryDesc(query);
}

} // namespace braid::executor
