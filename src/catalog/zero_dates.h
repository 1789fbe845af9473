// Some engines store 0000-00-00 even in a column that is NOT NULL, and Braid reads that as NULL.
#pragma once

#include "pg/nodes.h"

namespace braid::catalog {

// Whether a column of a table of any kind may so yield NULL, whatever its constraints and keys say.
bool may_have_zero_dates(Oid relid, AttrNumber number);

} // namespace braid::catalog
