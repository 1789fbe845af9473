// The part of a remote table that a foreign table holds: the rows within its partition bound and partition_predicate.
#pragma once

#include "pg/nodes.h"

extern "C" {
#include <utils/relcache.h>
}

namespace braid::catalog {

// Over Vars of varno 1. Null if the Braid table holds every row.
Expr* bounds_of(Relation relation);

// The columns that its bounds read.
Vec<AttrNumber> bounded_columns(Relation relation);

} // namespace braid::catalog
