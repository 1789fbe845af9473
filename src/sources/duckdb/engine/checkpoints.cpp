#include "sources/duckdb/engine/checkpoints.h"

#include <atomic>

#include "sources/duckdb/engine/limits.h"

namespace braid::duckdb::engine {
namespace {

constexpr const char* checkpoint = "CHECKPOINT";

std::atomic<uint64_t> refusals = 0, refusals_made_good = 0;

} // namespace

void OwedCheckpoint::note_failure(const std::string& sql, const Failure& failure) {
    if (sql == checkpoint && failure.sqlstate == "40001")
        ++refusals;
}

void OwedCheckpoint::before_request(const Transaction& transaction) {
    if (!transaction.is_open())
        refusals_before_ = refusals;
}

void OwedCheckpoint::after_request(Transaction& transaction) const {
    const uint64_t known = refusals;
    if (transaction.is_open() || known == refusals_before_ || known == refusals_made_good)
        return;
    try {
        const DiskUse disk_use;
        transaction.write(checkpoint);
        refusals_made_good = known;
    } catch (const Failure& failure) {
        if (is_fatal(failure))
            throw;
    }
}

} // namespace braid::duckdb::engine
