#include "remote/transactions/snapshots.h"

#include <algorithm>
#include <set>

#include "remote/connections/login.h"
#include "remote/transactions/open_queries.h"

namespace braid::remote {
namespace {

// A utility statement such as COPY, or an expression of PL/pgSQL, runs no query of its own that could be described.
bool is_described(const SnapshotData* snapshot) {
    return any_query_with(snapshot, [](const OpenQuery&) { return true; });
}

void add_tables(std::set<std::string>& tables, const Statement& statement) {
    if (statement.is_verbatim)
        return;
    for (const TableUse& use : statement.tables)
        tables.emplace(statement.sql + use.offset, use.length);
}

// PostgreSQL locks all the tables of a statement before it takes the snapshot, and so must the source.
void lock_tables(Connection& connection, const SnapshotData* snapshot, const Statement& first) {
    std::set<std::string> tables;
    add_tables(tables, first);
    for (const OpenQuery* query : OpenQueries::all()) {
        if (query->snapshot != snapshot)
            continue;
        for (const PlannedRead& read : query->reads)
            if (read.endpoint.server == connection.login().server && has_mapping(read.endpoint) &&
                login_for(read.endpoint)->mapping == connection.login().mapping)
                add_tables(tables, *read.statement);
    }
    if (!tables.empty())
        connection.transaction.pending_steps.push_back(
            {.kind = Step::lock_tables, .tables = {tables.begin(), tables.end()}});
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
    return {ERRCODE_FEATURE_NOT_SUPPORTED,
            "cannot read from server \"" + login.server_name + "\" as it was when the query began",
            "The transaction has written to the server since, and the server would show those changes.",
            "Fetch all the rows of the cursor or query before the write, for example into a temporary table."};
}

} // namespace

void join_transaction(Connection& connection, Job& job, const Statement& statement) {
    const Driver& driver = connection.login().kind->driver();
    RemoteTransaction& transaction = connection.transaction;
    SnapshotData* snapshot = current_snapshot();
    if (snapshot == nullptr || transaction.loss)
        return;
    transaction.dismiss_ended_guests();
    const bool is_first_read = transaction.guest_for(snapshot) == nullptr;
    Guest& guest = transaction.admit(snapshot);
    const bool is_overtaken = driver.has_snapshots() && transaction.has_written_since(snapshot);
    const bool would_drift = !transaction.has_one_snapshot() && !statement.is_alone;

    if (driver.holds_snapshots() && statement.is_part_of_query && would_drift)
        hold_snapshot_for(connection, snapshot);
    else if (is_first_read && transaction.has_one_snapshot() && driver.habits(connection.login()).locks_tables_first)
        lock_tables(connection, snapshot, statement);

    // Braid's own statements see every write.
    if (!statement.is_part_of_query || (!is_overtaken && transaction.has_one_snapshot()))
        return;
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
