// The background workers that finish in-doubt transactions.
//
// A launcher starts a resolver in each database when the hub starts, when a session asks, and again at growing
// intervals, as a PREPARE TRANSACTION may reach its source late. Without preloading there is no launcher, and a
// session starts a resolver that stays until its work is done.
#pragma once

#include "remote/connections/server_state.h"

namespace braid::remote {

// Called from _PG_init.
void register_resolver_launcher();

// Says that a prepared transaction may be left on the server. Raises nothing.
void request_resolver(ServerState& server) noexcept;

} // namespace braid::remote
