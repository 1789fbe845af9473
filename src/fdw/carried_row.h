// PostgreSQL has a plan carry the whole row of a foreign table that is changed, locked, or joined to a table that is.
// Few of its columns are ever looked at, and the source may grant no others, so the rest are left null.
#pragma once

#include "pg/nodes.h"

extern "C" {
#include <nodes/pathnodes.h>
}

namespace braid::fdw {

// The columns that must be filled in the scan's whole row. `named` is the range-table index of the table that the query
// names, of which this one may be a partition.
Vec<AttrNumber> columns_of_whole_row(PlannerInfo* root, const RelOptInfo* rel, Index named);

} // namespace braid::fdw
