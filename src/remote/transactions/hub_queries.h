// Follows the hub's queries as they run and end, for the snapshots that they have at the sources.
#pragma once

struct SnapshotData;

namespace braid::remote {

// Called from _PG_init.
void watch_hub_queries();

// For a cursor that has been opened: raises an error if its reads so far show several states of a source.
void check_reads_of(const SnapshotData* snapshot);

} // namespace braid::remote
