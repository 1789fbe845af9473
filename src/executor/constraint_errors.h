// The error for a written row that breaks a constraint declared on a foreign table.
#pragma once

#include "pg/text.h"

namespace braid::executor {

// `name` is that of the CHECK, or of the NOT NULL column.
[[noreturn]] void refuse_values(Oid relid, bool is_not_null, Text name);

} // namespace braid::executor
