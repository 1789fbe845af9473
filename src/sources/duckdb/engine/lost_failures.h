// When one of DuckDB's threads fails, it interrupts the others. The reader of a stream may then learn only of the
// interrupt. The failure is found by running the statement again without a stream.
#pragma once

#include "sources/duckdb/engine/connection.h"

namespace braid::duckdb::engine {

bool is_interrupt(const Failure& failure);

// For a statement that only reads, and that nobody has cancelled. Its rows are discarded.
[[noreturn]] void throw_lost_failure(Connection& connection, const std::string& sql);

} // namespace braid::duckdb::engine
