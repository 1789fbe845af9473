// Which columns a source keeps from being null by itself. A row that leaves one to its default need not be read back.
#pragma once

#include "remote/remote.h"

namespace braid::writes {

// Asks the source's catalog, once in a session or after a change to the foreign table.
bool is_not_null_at_source(remote::Endpoint endpoint, Oid relid, AttrNumber column);

} // namespace braid::writes
