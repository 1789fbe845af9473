// SQL that rebuilds a structure, a map or a list with other values at its leaves.
#pragma once

#include <functional>
#include <string>

namespace braid::duckdb::engine::files {

// Takes a leaf's type and the SQL for its value, and gives the SQL for its new value.
using LeafChange = std::function<std::string(std::string_view type, const std::string& value)>;

// `type` is as DuckDB describes it. The leaves are visited in the order of a Parquet schema.
std::string with_changed_leaves(std::string_view type, const std::string& value, const LeafChange& change);

} // namespace braid::duckdb::engine::files
