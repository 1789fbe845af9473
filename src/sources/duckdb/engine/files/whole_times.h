// DuckDB skips a Parquet file's row groups by a time only if it reads that time itself, and so cuts it to microseconds.
// A file that is found to have no finer times can be read in that way.
#pragma once

#include "sources/duckdb/engine/files/contents.h"

namespace braid::duckdb::engine::files {

// To be read in place of the contents' own groups. Empty if they would be no quicker.
// Each call looks into some more files, so that no statement waits for a whole lake.
std::vector<Group> groups_with_whole_times(const Tools& tools, const Contents& contents,
                                           const protocol::FileTable& table);

} // namespace braid::duckdb::engine::files
