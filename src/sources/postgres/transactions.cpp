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

// Tries the transactions that the snapshot takes for running, and then all later ones, until an id lies in the future.
constexpr Text snapshot_check_sql = R"(
DO $$
DECLARE
    seen txid_snapshot := txid_current_snapshot();
    later bigint := txid_snapshot_xmax(seen);
BEGIN
    IF NOT EXISTS (SELECT FROM txid_snapshot_xip(seen) id WHERE txid_status(id) = 'committed') THEN
        WHILE txid_status(later) <> 'committed' LOOP
            later := later + 1;
        END LOOP;
    END IF;
    RAISE serialization_failure USING MESSAGE = 'snapshot is outdated';
EXCEPTION WHEN invalid_parameter_value THEN
END $$)";

} // namespace

const remote::Habits habits{.locks_tables_first = true,
                            .writes_beside_reads = true,
                            .has_lasting_exports = true,
                            .has_isolation_levels = true,
                            .snapshot_check = snapshot_check_sql};

const remote::TwoPhaseCommit two_phase_commit{listing_sql, "Set max_prepared_transactions above zero there"};

pg::Error reloaded_error(const std::string& server_name) {
    return {ERRCODE_T_R_SERIALIZATION_FAILURE, "could not take a snapshot of server \"" + server_name + '"',
            "A table was truncated or rewritten during each attempt.", "Run the statement again."};
}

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
