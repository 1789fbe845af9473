// TRUNCATE. A table that holds only part of a remote table deletes just that part.
#pragma once

#include "pg/nodes.h"

namespace braid::writes {

void truncate_tables(List* relations, DropBehavior behavior, bool restarts_identity);

} // namespace braid::writes
