// How transactions behave at a PostgreSQL source, and how to ask about them.
#pragma once

#include "remote/driver.h"

namespace braid::libpq {

inline constexpr remote::Habits habits{
    .locks_tables_first = true, .writes_beside_reads = true, .has_lasting_exports = true};

extern const remote::TwoPhaseCommit two_phase_commit;

// See Driver::lock_wait_sql.
std::string lock_wait_sql(int64 waiter, const std::vector<remote::LockHolder>& holders);

} // namespace braid::libpq
