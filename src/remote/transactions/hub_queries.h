// Follows the hub's queries as they run and end, for the snapshots that they have at the sources.
#pragma once

struct SnapshotData;

namespace braid::remote {

// Called from _PG_init.
void watch_hub_queries();

// Raises an error if the cursor's reads so far show several states of a source.
void finish_opening_cursor(const SnapshotData* snapshot);

} // namespace braid::remote
