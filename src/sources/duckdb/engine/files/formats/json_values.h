// Takes values out of JSON as they are written. DuckDB would turn each fraction into a float, and so round it.
#pragma once

#include "sources/duckdb/engine/connection.h"

namespace braid::duckdb::engine::files {

// In SQL:
//   braid_json_places(object, its keys escaped as in URLs and joined by commas)   where their values are
//   braid_json_value(object, places, number of a key)   as JSON; NULL for null
//   braid_json_text(object, places, number of a key)    the same, but a string is without its quotes and escapes
//   braid_json_array(JSON)                              as PostgreSQL writes an array; NULL if it is none
void add_json_functions(Connection& connection);

} // namespace braid::duckdb::engine::files
