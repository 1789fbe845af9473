// Whether a condition that the source enforces is also true of the same rows as the hub evaluates it.
#pragma once

#include "pg/nodes.h"

namespace braid::schema {

bool is_portable_condition(const Expr* condition);

} // namespace braid::schema
