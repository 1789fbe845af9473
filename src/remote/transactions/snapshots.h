// Keeps each hub statement to one state of a source, within whichever remote transaction it reads in.
//
// A transaction's own snapshot is enough for that until it writes, and a READ COMMITTED one has none. There the source
// holds a snapshot for the statement. Where the driver cannot, a read that a write has overtaken is refused.
//
// Under READ COMMITTED a statement must also see all that was committed before it. If it has to read in an older
// query's transaction, the source first checks that nobody has committed since, and otherwise the statement fails.
#pragma once

#include "remote/connections/connection.h"

namespace braid::remote {

// Makes the current hub statement a guest of the connection's open transaction, and tells the job what to see.
void join_transaction(Connection& connection, Job& job, const Statement& statement, bool was_open);

// Before a statement first uses a transaction that was open already. Gives the job the check that it needs, if any.
void check_snapshot_for_newcomer(Connection& connection, Job& job);

// Queues the check, after locking the tables. The job that is returned fails if the snapshot may be outdated.
std::shared_ptr<const Job> check_snapshot(Connection& connection, const Step& locking);
pg::Error outdated_snapshot_error(const Login& login);

// Locks the tables that the statement reads.
Step locking_step(const Statement& statement);

// Where a source cannot hold snapshots, a later statement may end the transaction. Its queries can then read no more.
// False if that is not needed, or they cannot be told.
bool give_up_snapshot(Connection& connection);

// Before a write or a row lock. `reads_elsewhere` tells the statements that have a transaction of their own.
void hold_snapshots_of_open_queries(Connection& writer,
                                    const std::function<bool(const SnapshotData*)>& reads_elsewhere);

// Whether the hub statement may send a read that it has not sent yet.
bool may_read_later(const SnapshotData* snapshot);

// Whether that holds for any statement that reads in the transaction.
bool is_snapshot_needed(const RemoteTransaction& transaction);

} // namespace braid::remote
