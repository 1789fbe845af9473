// Tables that Braid makes on an engine that has no temporary ones. These functions raise PostgreSQL's errors, and are
// for servers whose driver has a scratch space.
#pragma once

#include "remote/remote.h"

namespace braid::remote {

// Random, quoted, and qualified by the server's scratch_schema.
Text new_scratch_name(Oid server);

// Drops the tables of this hub's backends that have ended, unless this session has done so already.
// An engine that does not answer is no error.
void sweep_scratch_tables(Endpoint endpoint);

// The same for every user mapping of every such server in the database.
void sweep_all_scratch_tables();

// Waits a little for the tables that this backend has let go of to be dropped. Raises nothing.
void await_dropped_tables() noexcept;

} // namespace braid::remote
