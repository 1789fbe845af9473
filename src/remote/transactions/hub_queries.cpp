#include "remote/transactions/hub_queries.h"

#include "remote/connections/pool.h"
#include "remote/transactions/open_queries.h"
#include "remote/transactions/rereads.h"

extern "C" {
#include <executor/executor.h>
}

namespace braid::remote {
namespace {

ExecutorRun_hook_type next_run = nullptr;
ExecutorFinish_hook_type next_finish = nullptr;
ExecutorEnd_hook_type next_end = nullptr;

const SnapshotData* running_snapshot = nullptr;

void check_reads_of(const SnapshotData* snapshot) {
    pg::entry([&] { require_agreeing_reads(snapshot); });
}

// The queries of a stable function are checked once, with the one that calls it.
template <typename Body> void run_and_check(const QueryDesc* query, Body body) {
    const SnapshotData* snapshot = query->estate->es_snapshot;
    const SnapshotData* outer = running_snapshot;
    running_snapshot = snapshot;
    PG_TRY();
    { body(); }
    PG_FINALLY();
    { running_snapshot = outer; }
    PG_END_TRY();
    if (snapshot != outer)
        check_reads_of(snapshot);
}

// The further arguments differ between versions.
template <typename... Arguments> void run(QueryDesc* query, Arguments... arguments) {
    run_and_check(query, [&] { (next_run != nullptr ? next_run : standard_ExecutorRun)(query, arguments...); });
}

// It runs what is left of a WITH that writes.
void finish(QueryDesc* query) {
    run_and_check(query, [&] { (next_finish != nullptr ? next_finish : standard_ExecutorFinish)(query); });
}

// PostgreSQL moves one snapshot on between the statements that a rule makes of one, so nobody may have it registered.
// None of them can belong to a stable function, whose later queries would still need the pin.
void end(QueryDesc* query) {
    const SnapshotData* snapshot = query->estate->es_snapshot;
    const bool may_stem_from_rule = query->operation != CMD_SELECT || !query->plannedstmt->canSetTag;
    (next_end != nullptr ? next_end : standard_ExecutorEnd)(query);
    if (!may_stem_from_rule)
        return;
    pg::entry([&] {
        for (Connection& connection : connections())
            for (Guest& guest : connection.transaction.guests)
                if (guest.statement.snapshot() == snapshot)
                    guest.statement.release();
    });
}

} // namespace

void watch_hub_queries() {
    next_run = ExecutorRun_hook;
    ExecutorRun_hook = run;
    next_finish = std::exchange(ExecutorFinish_hook, finish);
    next_end = std::exchange(ExecutorEnd_hook, end);
}

void finish_opening_cursor(const SnapshotData* snapshot) {
    check_reads_of(snapshot);
    // A cursor that a stable function has opened is a part of the query that calls the function.
    const auto queries = OpenQueries::all().where([&](const OpenQuery* query) { return query->snapshot == snapshot; });
    if (queries.size() == 1)
        queries[0]->is_opened_cursor = true;
}

} // namespace braid::remote
