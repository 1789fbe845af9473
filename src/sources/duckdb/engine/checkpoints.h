// DuckDB refuses a checkpoint while an older transaction may need what it would remove. The rows of a small load then
// stay uncompressed, and dropped tables keep their blocks. So each transaction that was in the way tries as it ends.
#pragma once

#include "sources/duckdb/engine/errors.h"
#include "sources/duckdb/engine/transaction.h"

namespace braid::duckdb::engine {

// One for each session.
class OwedCheckpoint {
public:
    static void note_failure(const std::string& sql, const Failure& failure);

    // Around each request.
    void before_request(const Transaction& transaction);
    void after_request(Transaction& transaction) const;

private:
    uint64_t refusals_before_ = 0; // as of the start of the session's transaction
};

} // namespace braid::duckdb::engine
