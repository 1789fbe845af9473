// What DuckDB is shown in place of a file that it would misread.
#pragma once

#include <functional>

#include "sources/duckdb/engine/files/stores/store.h"
#include "sources/duckdb/engine/files/stores/virtual_files.h"

namespace braid::duckdb::engine::files {

struct StandIn {
    std::shared_ptr<ByteSource> bytes;
    uint64_t size;
    uint64_t disk_bytes = 0;
};

// `scratch` is a path that the stand-in may use for as long as it lives. A failure names the file by its alias.
using StandInMaker = std::function<StandIn(const std::string& alias, const std::string& scratch, const Cancelled&)>;

} // namespace braid::duckdb::engine::files
