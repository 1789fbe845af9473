// Keeps a hub statement to one state of a source that cannot hold a snapshot for it.
//
// Once a READ COMMITTED transaction has written there, each read sees the latest commits. So when the statement has
// made its reads, all but the last are made again. If they give the same rows, all held when the last one ran.
// Otherwise the statement fails. A statement with one read pays nothing.
#pragma once

#include "remote/connections/connection.h"

namespace braid::remote {

// For a read that is about to be submitted.
void note_loose_read(Guest& guest, Job& job);

// Waits for the answers, and throws if they differ. Before a write, which would change them, it does so for all guests.
void require_agreeing_reads(const SnapshotData* snapshot);
void require_agreeing_reads(Connection& writer);

} // namespace braid::remote
