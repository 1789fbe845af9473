#include "remote/transactions/snapshots.h"

#include <algorithm>
#include <set>

#include "remote/connections/login.h"
#include "remote/transactions/open_queries.h"
#include "remote/transactions/rereads.h"

extern "C" {
#include <access/xact.h>
}

namespace braid::remote {
namespace {

// A utility statement such as COPY, or an expression of PL/pgSQL, runs no query of its own that could be described.
bool is_described(const SnapshotData* snapshot) {
    return any_query_with(snapshot, [](const OpenQuery&) { return true; });
}

struct TablesToLock {
    std::set<std::string> all;
    std::set<std::string> queries;

    Step step() const { return {.kind = Step::lock_tables, .tables = {all.begin(), all.end()}, .queries = queries}; }
};

void add_tables(TablesToLock& tables, const Statement& statement) {
    if (statement.is_verbatim)
        return;
    for (const TableUse& use : statement.tables) {
        tables.all.emplace(use.sql);
        if (use.is_subquery)
            tables.queries.emplace(use.sql);
    }
}

// PostgreSQL locks all the tables of a statement before it takes the snapshot, and so must the source.
void lock_tables(Connection& connection, const SnapshotData* snapshot, const Statement& first) {
    TablesToLock tables;
    add_tables(tables, first);
    for (const OpenQuery* query : OpenQueries::all()) {
        if (query->snapshot != snapshot)
            continue;
        for (const PlannedRead& read : query->reads)
            if (read.endpoint.server == connection.login().server && has_mapping(read.endpoint) &&
                login_for(read.endpoint)->mapping == connection.login().mapping)
                add_tables(tables, *read.statement);
    }
    if (!tables.all.empty())
        connection.transaction.pending_steps.push_back(tables.step());
}

void hold_snapshot_for(Connection& writer, SnapshotData* snapshot) {
    RemoteTransaction& transaction = writer.transaction;
    Guest& guest = transaction.admit(snapshot);
    if (!guest.held_snapshot.empty() || transaction.has_written_since(snapshot))
        return;
    lock_tables(writer, snapshot, {});
    transaction.hold_snapshot(guest);
}

pg::Error overtaken_error(const Login& login) {
    return lost_snapshot_error(
        login.server_name, "The transaction has written to the server since, and the server would show those changes.",
        "Fetch all the rows of the cursor or query before the write, for example into a temporary table.");
}

pg::Error displaced_error(const Login& login) {
    return lost_snapshot_error(
        login.server_name, "A later statement has needed the session's only connection to the server.",
        "Fetch all the rows of the cursor or query first, allow more connections, or use REPEATABLE READ.");
}

Habits habits_of(const Connection& connection) {
    return connection.login().kind->driver().habits(connection.login());
}

// Reads can be shown to agree with each other, but not with the moment when a cursor was opened.
void read_without_snapshot(const Connection& connection, Guest& guest, Job& job) {
    if (!any_query_with(guest.statement.snapshot(), [](const OpenQuery& query) { return query.is_opened_cursor; }))
        return note_loose_read(guest, job);
    job.fail(
        lost_snapshot_error(connection.login().server_name,
                            "The transaction has written to the server or locked rows there, and keeps no snapshot.",
                            "Read the rows without a cursor, or use REPEATABLE READ."));
}

bool imposes_its_snapshot(const Connection& connection) {
    return !IsolationUsesXactSnapshot() && connection.transaction.has_one_snapshot() &&
           habits_of(connection).has_isolation_levels;
}

} // namespace

pg::Error outdated_snapshot_error(const Login& login) {
    return {ERRCODE_T_R_SERIALIZATION_FAILURE, "could not read the latest rows of server \"" + login.server_name + '"',
            "The statement had to share a transaction with an open cursor or query, and rows may have been committed "
            "there since that began.",
            "Run the transaction again, close open cursors first, or use REPEATABLE READ."};
}

Step locking_step(const Statement& statement) {
    TablesToLock tables;
    add_tables(tables, statement);
    return tables.step();
}

std::shared_ptr<const Job> check_snapshot(Connection& connection, const Step& locking) {
    const auto check = std::make_shared<Job>();
    const Text sql = habits_of(connection).snapshot_check;
    if (sql == nullptr) {
        check->fail(outdated_snapshot_error(connection.login()));
        return check;
    }
    const auto no_parameters = pg::call([] { return Vec<Vec<Parameter>>{Vec<Parameter>()}; });
    check->work = connection.login().kind->driver().prepare(connection.login(), {sql}, no_parameters, false);
    check->scope = Request::shielded;
    check->has_moved = true; // so that it stays
    if (!locking.tables.empty())
        check->steps.push_back(locking);
    connection.enqueue(check);
    return check;
}

void check_snapshot_for_newcomer(Connection& connection, Job& job) {
    RemoteTransaction& transaction = connection.transaction;
    SnapshotData* snapshot = current_snapshot();
    if (snapshot == nullptr || transaction.loss || !imposes_its_snapshot(connection))
        return;
    const bool is_newcomer = transaction.guest_for(snapshot) == nullptr;
    Guest& guest = transaction.admit(snapshot);
    if (is_newcomer)
        guest.snapshot_check = check_snapshot(connection, {});
    job.snapshot_check = guest.snapshot_check;
}

bool give_up_snapshot(Connection& connection) {
    if (connection.login().kind->driver().holds_snapshots() || !imposes_its_snapshot(connection))
        return false;
    const RemoteTransaction& transaction = connection.transaction;
    for (const Guest& guest : transaction.guests)
        if (guest.statement.is_running() && !is_described(guest.statement.snapshot()))
            return false;
    for (OpenQuery* query : OpenQueries::all())
        if (transaction.guest_for(query->snapshot) != nullptr)
            pg::call([&] { query->lost_snapshots.push_unique(connection.login().server); });
    return true;
}

void join_transaction(Connection& connection, Job& job, const Statement& statement, bool was_open) {
    const Driver& driver = connection.login().kind->driver();
    RemoteTransaction& transaction = connection.transaction;
    SnapshotData* snapshot = current_snapshot();
    if (snapshot == nullptr || transaction.loss)
        return;
    const auto has_lost_snapshot = [&](const OpenQuery& query) {
        return query.lost_snapshots.contains(connection.login().server);
    };
    if (statement.is_part_of_query && any_query_with(snapshot, has_lost_snapshot))
        return job.fail(displaced_error(connection.login()));
    transaction.dismiss_ended_guests();
    const bool is_first_read = transaction.guest_for(snapshot) == nullptr;
    Guest& guest = transaction.admit(snapshot);
    const bool is_overtaken = driver.has_snapshots() && transaction.has_written_since(snapshot);
    const bool would_drift = !transaction.has_one_snapshot() && !statement.is_alone;

    if (driver.holds_snapshots() && statement.is_part_of_query && would_drift)
        hold_snapshot_for(connection, snapshot);
    else if (is_first_read && transaction.has_one_snapshot() && driver.habits(connection.login()).locks_tables_first)
        lock_tables(connection, snapshot, statement);

    if (is_first_read && was_open && imposes_its_snapshot(connection))
        guest.snapshot_check = check_snapshot(connection, {});

    // Braid's own statements see every write.
    if (!statement.is_part_of_query)
        return;
    job.snapshot_check = guest.snapshot_check;
    if (!is_overtaken && transaction.has_one_snapshot())
        return;
    // A read that can give no row only takes the snapshot.
    if (would_drift && !is_overtaken && !driver.holds_snapshots() && statement.expected_rows > 0 &&
        habits_of(connection).has_isolation_levels)
        read_without_snapshot(connection, guest, job);
    if (!statement.is_verbatim)
        job.held_snapshot = guest.held_snapshot;
    job.is_overtaken = is_overtaken;
    if (is_overtaken && job.held_snapshot.empty())
        job.fail(overtaken_error(connection.login()));
}

void hold_snapshots_of_open_queries(Connection& writer,
                                    const std::function<bool(const SnapshotData*)>& reads_elsewhere) {
    if (!writer.login().kind->driver().holds_snapshots() || writer.transaction.loss)
        return;
    writer.transaction.dismiss_ended_guests();
    for (const OpenQuery* query : OpenQueries::all()) {
        if (query->snapshot == nullptr)
            continue;
        const bool reads_here =
            query->reads.any([&](const PlannedRead& read) { return read.endpoint.server == writer.login().server; });
        if ((query->reads_later || reads_here) && !reads_elsewhere(query->snapshot))
            hold_snapshot_for(writer, query->snapshot);
    }
    SnapshotData* current = current_snapshot();
    if (current != nullptr && !is_described(current) && !reads_elsewhere(current))
        hold_snapshot_for(writer, current);
}

bool may_read_later(const SnapshotData* snapshot) {
    return !is_described(snapshot) || any_query_with(snapshot, [](const OpenQuery& one) { return one.reads_later; });
}

bool is_snapshot_needed(const RemoteTransaction& transaction) {
    return std::ranges::any_of(transaction.guests, [](const Guest& guest) {
        return guest.statement.is_running() && may_read_later(guest.statement.snapshot());
    });
}

} // namespace braid::remote
