// What DuckDB is shown in place of a file that it would misread.
#pragma once

#include <functional>
#include <iosfwd>

#include "sources/duckdb/engine/files/stores/store.h"
#include "sources/duckdb/engine/files/stores/virtual_files.h"

namespace braid::duckdb::engine::files {

struct StandIn {
    std::shared_ptr<ByteSource> bytes;
    uint64_t size;
    uint64_t disk_bytes = 0;
};

// `scratch` is a path that the stand-in may use for as long as it lives. A failure names the file by its alias.
// Gives none for a file that needs none.
using StandInMaker =
    std::function<std::optional<StandIn>(const std::string& alias, const std::string& scratch, const Cancelled&)>;

// A stand-in that has what `write` writes.
StandIn copy_of(const std::string& alias, const std::string& scratch, const std::function<void(std::ostream&)>& write);

} // namespace braid::duckdb::engine::files
