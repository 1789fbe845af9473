#include "sources/postgres/transactions.h"

namespace braid::libpq {
namespace {

// A PREPARE TRANSACTION that still runs is looked for first, so that it cannot slip between the two views.
constexpr Text listing_sql = R"(
SELECT split_part(query, '''', 2), NULL::timestamptz FROM pg_stat_activity
WHERE state = 'active' AND datname = current_database() AND strpos(query, 'PREPARE TRANSACTION E''' || $1) = 1
UNION ALL
SELECT gid, prepared FROM pg_prepared_xacts
WHERE database = current_database() AND strpos(gid, $1) = 1)";

} // namespace

const remote::TwoPhaseCommit two_phase_commit{listing_sql, "Set max_prepared_transactions above zero there"};

std::string lock_wait_sql(int64 waiter, const std::vector<remote::LockHolder>& holders) {
    std::string is_holder;
    for (const remote::LockHolder& holder : holders) {
        is_holder += (is_holder.empty() ? "pid = " : " OR pid = ") + std::to_string(holder.remote_id);
        // That process id could be anyone's here, but not with our name.
        if (!holder.is_same_server)
            is_holder += " AND application_name = current_setting('application_name')";
    }
    return "WITH RECURSIVE ahead(pid) AS (SELECT " + std::to_string(waiter) +
           " UNION SELECT unnest(pg_blocking_pids(pid)) FROM ahead) "
           "SELECT FROM ahead LEFT JOIN pg_stat_activity USING (pid) WHERE " +
           is_holder;
}

} // namespace braid::libpq
