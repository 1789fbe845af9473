// Committing a transaction that has written to sources.
//
// Writes to one database commit there, plainly. Otherwise every source prepares its transaction, the hub commits, and
// the sources are told. The hub's own commit record is the decision: a prepared transaction's name holds the hub's
// transaction id, so whatever is left after a failure can be finished by looking that up (see in_doubt.h).
#pragma once

#include "remote/connections/connection.h"

namespace braid::remote {

// Throws if the transaction could not commit atomically with its writes so far, and with one to `next` if given.
void require_atomic_commit(Connection* next = nullptr);

// Just before the hub commits. A failure here aborts the hub's transaction.
void commit_or_prepare_writes();

// Once the hub's outcome is durable, and no job runs. Throws nothing.
void finish_commit(bool hub_committed) noexcept;

// The transaction has created, altered or dropped something on the hub that is not temporary.
void note_lasting_definition();

} // namespace braid::remote
