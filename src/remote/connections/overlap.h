// Lets the reads of one hub statement run side by side on one server, on connections that share an exported snapshot.
//
// A read always starts out in its transaction's own queue. Only if it is stuck there does a second connection import
// the snapshot, and only once that has worked does the read move. So quick reads open nothing, and where the snapshot
// cannot be shared, as behind a load balancer, they just take turns.
#pragma once

#include "remote/connections/connection.h"

namespace braid::remote {

// Whether the session can count on further connections to the server.
bool may_export(const Login& login, const ServerState& state);

// Whether reads submitted now would have a transaction of their own, whose snapshot can be shared.
bool could_overlap_now(const Login& login);

// For the job that begins a transaction of reads.
void export_snapshot_if_useful(Connection& connection, const std::shared_ptr<Job>& job, const Statement& statement);

// Returns whether a read is queued that a later call might move.
bool spread_queued_reads();

} // namespace braid::remote
