// What the readers must know of a write to a Braid table, whether it runs whole or row by row.
#pragma once

#include "pg/nodes.h"

namespace braid::executor {

// Call before a statement's first change to the table.
void before_write(Oid relid);

// Whether a write to one Braid table may show in another, leaving aside triggers and foreign keys at the source.
bool may_change(Oid written, Oid read);

} // namespace braid::executor
