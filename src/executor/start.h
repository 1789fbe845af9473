// What Braid does when any query starts: it describes the query to the connections, and starts its first fragments.
#pragma once

extern "C" {
#include <postgres.h>

#include <executor/execdesc.h>
}

namespace braid::executor {

// Sends the fragments that are certain to be needed. The hook does that, unless the plan confirms its facts first.
void start_reading(QueryDesc* query, int flags);

// Called from _PG_init, ahead of Braid's other hooks on the executor's start, which expect the fragments to be sent.
void install_start_hook();

} // namespace braid::executor
