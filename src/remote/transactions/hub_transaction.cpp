#include "remote/transactions/hub_transaction.h"

#include <algorithm>

#include "remote/connections/pool.h"
#include "remote/connections/waiting.h"
#include "remote/transactions/commit.h"

extern "C" {
#include <access/xact.h>
#include <executor/executor.h>
#include <storage/ipc.h>
#include <tcop/utility.h>
}

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration rollback_patience = 1s;

bool is_involved = false;

void stop_all_jobs() {
    for (Connection& connection : connections())
        connection.abandon_all();
    settle_abandoned_jobs();
}

// Locks at the source should be free by the time the client hears of the rollback, so those ends are awaited.
void end_all(Step::Kind how) {
    stop_all_jobs();
    finish_commit(how == Step::commit);
    for (Connection& connection : connections()) {
        if (connection.transaction.stake != Stake::none && connection.is_connected()) {
            connection.transaction.pending_steps.clear();
            connection.submit_steps({{how}}, true);
            connection.transaction.reset();
        } else {
            end_quietly(connection, how);
        }
    }
    wait_briefly(rollback_patience, [] { return std::ranges::none_of(connections(), &Connection::is_busy); });
    connections().remove_if([](const Connection& connection) { return connection.is_busy(); });
    trim_idle_connections();
    is_involved = false;
}

// Doing so after the commit would advertise the xmin of an exported snapshot again, and hold back vacuum.
void release_snapshots() {
    for (Connection& connection : connections())
        for (Guest& guest : connection.transaction.guests)
            guest.statement.release();
}

void refuse_to_prepare() {
    for (const Connection& connection : connections())
        if (connection.transaction.stake != Stake::none)
            throw pg::Error(ERRCODE_FEATURE_NOT_SUPPORTED,
                            "cannot prepare a transaction that has written to server \"" +
                                connection.login().server_name + '"');
}

void on_transaction(XactEvent event, void*) {
    if (!is_involved)
        return;
    pg::entry([&] {
        switch (event) {
        case XACT_EVENT_PRE_PREPARE:
            refuse_to_prepare();
            return end_all(Step::commit);
        case XACT_EVENT_PRE_COMMIT:
        case XACT_EVENT_PARALLEL_PRE_COMMIT:
            commit_or_prepare_writes();
            return release_snapshots();
        case XACT_EVENT_COMMIT:
        case XACT_EVENT_PARALLEL_COMMIT:
            return end_all(Step::commit);
        case XACT_EVENT_ABORT:
        case XACT_EVENT_PARALLEL_ABORT:
            return end_all(Step::rollback);
        case XACT_EVENT_PREPARE:
            return;
        }
    });
}

void roll_back_to_savepoint(int level) {
    std::vector<std::shared_ptr<Job>> rollbacks;
    for (Connection& connection : connections()) {
        RemoteTransaction& transaction = connection.transaction;
        const bool had_written = transaction.stake > Stake::locks;
        if (!transaction.abort_subtransaction(level) || transaction.loss)
            continue;
        connection.abandon_writes(GetCurrentSubTransactionId());
        if (had_written && connection.is_connected() && !connection.abilities().savepoints) {
            transaction.stake = Stake::user_data;
            connection.drop({ERRCODE_FEATURE_NOT_SUPPORTED,
                             "cannot roll back to a savepoint on server \"" + connection.login().server_name + '"'});
        } else if (!transaction.loss) {
            rollbacks.push_back(connection.submit_steps({}, true));
        }
    }
    settle_abandoned_jobs();
    // One that stands behind a cursor's rows is sent when they have been read.
    wait_briefly(rollback_patience, [&] {
        return std::ranges::all_of(
            rollbacks, [](const auto& job) { return job->is_finished() || !job->connection->is_running(*job); });
    });
}

void on_subtransaction(SubXactEvent event, SubTransactionId, SubTransactionId, void*) {
    if (!is_involved)
        return;
    pg::entry([&] {
        const int level = GetCurrentTransactionNestLevel();
        if (event == SUBXACT_EVENT_ABORT_SUB)
            roll_back_to_savepoint(level);
        else if (event == SUBXACT_EVENT_COMMIT_SUB)
            for (Connection& connection : connections())
                connection.transaction.commit_subtransaction(level);
    });
}

ExecutorFinish_hook_type previous_finish = nullptr;
ProcessUtility_hook_type previous_utility = nullptr;

// A write to the hub may be the one that makes an atomic commit impossible.
void check_after_statement() {
    if (is_involved && IsTransactionState())
        pg::entry([] { require_atomic_commit(); });
}

void after_query(QueryDesc* query) {
    (previous_finish != nullptr ? previous_finish : standard_ExecutorFinish)(query);
    if (query->operation != CMD_SELECT || query->plannedstmt->hasModifyingCTE)
        check_after_statement();
}

template <typename Body> bool uses_temporary_objects(Body body) {
    const int earlier = MyXactFlags & XACT_FLAGS_ACCESSEDTEMPNAMESPACE;
    volatile bool uses = false;
    MyXactFlags &= ~earlier;
    PG_TRY();
    { body(); }
    PG_FINALLY();
    {
        uses = (MyXactFlags & XACT_FLAGS_ACCESSEDTEMPNAMESPACE) != 0;
        MyXactFlags |= earlier;
    }
    PG_END_TRY();
    return uses;
}

void around_utility(PlannedStmt* statement, const char* text, bool is_read_only, ProcessUtilityContext context,
                    ParamListInfo parameters, QueryEnvironment* environment, DestReceiver* receiver,
                    QueryCompletion* completion) {
    const NodeTag tag = nodeTag(statement->utilityStmt);
    const auto run = [&] {
        (previous_utility != nullptr ? previous_utility : standard_ProcessUtility)(
            statement, text, is_read_only, context, parameters, environment, receiver, completion);
    };
    // Preparing or explaining a statement defines nothing, and a part of a definition counts with the whole.
    const bool defines = tag != T_ExecuteStmt && tag != T_ExplainStmt && tag != T_PrepareStmt &&
                         context != PROCESS_UTILITY_SUBCOMMAND &&
                         GetCommandLogLevel(statement->utilityStmt) == LOGSTMT_DDL;
    if (!defines)
        run();
    else if (!uses_temporary_objects(run))
        note_lasting_definition();
    if (tag == T_CopyStmt || tag == T_TruncateStmt || tag == T_CreateTableAsStmt || tag == T_RefreshMatViewStmt)
        check_after_statement();
}

// Runs after the last transaction has been aborted, and while the counts in shared memory can still be reached.
void close_connections(int, Datum) {
    connections().clear();
}

} // namespace

void watch_hub_writes() {
    previous_finish = std::exchange(ExecutorFinish_hook, after_query);
    previous_utility = std::exchange(ProcessUtility_hook, around_utility);
}

void follow_hub_transaction() {
    [[maybe_unused]] static const bool is_registered = pg::call([] {
        RegisterXactCallback(on_transaction, nullptr);
        RegisterSubXactCallback(on_subtransaction, nullptr);
        on_shmem_exit(close_connections, 0);
        return true;
    });
    is_involved = true;
}

} // namespace braid::remote
