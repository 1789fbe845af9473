// Holds the engine to its limits of memory, threads and disk, which count for all sessions together.
#pragma once

#include "sources/duckdb/protocol.h"

namespace braid::duckdb::engine {

// A folder of this name holds only links, of which there may be too many to count them again and again.
inline constexpr const char* uncounted_folder = "aliases";

// Every request carries the hub's settings, so that a reload takes effect at once.
void apply_limits(const protocol::Limits& wanted);

// With the defaults filled in.
protocol::Limits current_limits();

// For memory that DuckDB cannot count or spill. DuckDB is left that much less. Throws if there is no room for it.
void hold_memory(int64_t bytes);
void release_memory(int64_t bytes);
int64_t held_memory();

int64_t disk_bytes();

// While there is one, the memory and what is left of the disk are shared out again and again.
struct DiskUse {
    DiskUse();
    DiskUse(const DiskUse&) = delete;
    DiskUse& operator=(const DiskUse&) = delete;
    ~DiskUse();
};

// Throws unless there is room for so many bytes in the log, and for the checkpoint that moves them to the storage.
void require_disk(int64_t logged_bytes, int64_t free_in_storage);

} // namespace braid::duckdb::engine
