// Reads the values of Parquet that DuckDB would cut: times in nanoseconds that are INT96 or have a time zone, and
// decimals of more than 38 digits.
#pragma once

#include "sources/duckdb/engine/files/formats/shape.h"

namespace braid::duckdb::engine::files {

// Has the shape's fields of these kinds, its lists of them, and the times in its nested fields, read from their stored
// form.
void read_exactly(Connection& connection, const std::string& alias, Shape& shape);

void add_parquet_functions(Connection& connection);

} // namespace braid::duckdb::engine::files
