// One Braid table as a scan, outside any lifted query. Needs a workspace.
#pragma once

#include "query/rel.h"

namespace braid {

// A scan with every column of the table. It has no copy but the table itself.
Rel* lone_scan(Oid relid, Oid role);

// The scan, reading the very table that it names.
Rel* without_replicas(const Rel* scan);

} // namespace braid
