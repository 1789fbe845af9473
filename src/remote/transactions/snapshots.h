// Keeps each hub statement to one state of a source, within whichever remote transaction it reads in.
//
// A transaction's own snapshot is enough for that until it writes, and a READ COMMITTED one has none. There the source
// holds a snapshot for the statement. Where the driver cannot, a read that a write has overtaken is refused.
#pragma once

#include "remote/connections/connection.h"

namespace braid::remote {

// Makes the current hub statement a guest of the connection's open transaction, and tells the job what to see.
void join_transaction(Connection& connection, Job& job, const Statement& statement);

// Before a write or a row lock. `reads_elsewhere` tells the statements that have a transaction of their own.
void hold_snapshots_of_open_queries(Connection& writer,
                                    const std::function<bool(const SnapshotData*)>& reads_elsewhere);

// Whether the hub statement may send a read that it has not sent yet.
bool may_read_later(const SnapshotData* snapshot);

// Whether that holds for any statement that reads in the transaction.
bool is_snapshot_needed(const RemoteTransaction& transaction);

} // namespace braid::remote
