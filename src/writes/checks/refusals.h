// The errors for a written row that a foreign table must not hold.
#pragma once

#include "pg/text.h"

namespace braid::writes {

// `name` is that of the CHECK, or of the NOT NULL column.
[[noreturn]] void refuse_values(Oid relid, bool is_not_null, Text name);

// For a new row that is outside the table's bounds or its partition_predicate.
[[noreturn]] void refuse_row(Oid relid);

} // namespace braid::writes
