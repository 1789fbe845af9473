// Starting followers, and seeing them off.
#pragma once

#include "pg/postgres.h"

namespace braid::stored::live {

// Called from _PG_init.
void install();

// In a transaction of the database: asks for a follower for each source of its live caches.
void summon_followers();

// After that: asks for a follower to clear up where one was stopped before it had left its source. If the server is
// gone, it can only log what to run there.
void finish_departures();

// In the launcher: starts those that are asked for and do not run.
void start_followers();

// After something was dropped: names what a follower that has lost its source may be unable to remove there.
void warn_of_remains();

} // namespace braid::stored::live
