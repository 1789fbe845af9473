// Who may hand work to a parallel engine, and which sources the engine may read for them.
#pragma once

#include "catalog/tables.h"

namespace braid::offload {

// Why the current user cannot offload to this server, or null.
Text why_not_engine(Oid server);

// The catalog under which an engine reads the server, or null.
Text offload_catalog(Oid server);

// The engine reads with its own login, which may see more than the user's mapping does.
bool may_read_directly(Oid server, Oid user);

} // namespace braid::offload
