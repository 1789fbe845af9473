// How transactions behave at a PostgreSQL source, and how to ask about them.
#pragma once

#include "remote/driver.h"

namespace braid::libpq {

extern const remote::Habits habits;
extern const remote::TwoPhaseCommit two_phase_commit;

// These three serve to lock tables before the snapshot is taken: see table_locks.h.
inline constexpr int most_new_beginnings = 10;

// Divides by zero, which stops the flight, if the snapshot knows other storage for a locked table than it has now.
// An index has properties, and may be rebuilt freely.
inline constexpr Text check_storage_sql = R"(
SELECT 1 / (count(*) = 0)::int FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation
WHERE l.pid = pg_backend_pid() AND l.relation >= 16384 AND pg_index_has_property(l.relation, 'clusterable') IS NULL
  AND pg_relation_filenode(l.relation) <> coalesce(c.relfilenode, 0))";

pg::Error reloaded_error(const std::string& server_name);

// See Driver::lock_wait_sql.
std::string lock_wait_sql(int64 waiter, const std::vector<remote::LockHolder>& holders);

} // namespace braid::libpq
