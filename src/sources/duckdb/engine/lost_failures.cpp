#include "sources/duckdb/engine/lost_failures.h"

namespace braid::duckdb::engine {

bool is_interrupt(const Failure& failure) {
    return failure.sqlstate == "57014";
}

void throw_lost_failure(Connection& connection, const std::string& sql) {
    connection.prepare("EXPLAIN ANALYZE " + sql).run();
    throw Failure{"40001", "the engine failed while it sent rows, for a reason that has passed", "",
                  "Run the transaction again."};
}

} // namespace braid::duckdb::engine
