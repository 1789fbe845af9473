// The error for a written row that a foreign table must not hold.
#pragma once

#include "writes/checks/row_constraints.h"

namespace braid::writes {

[[noreturn]] void refuse_row(Oid relid, const RowConstraint& broken);

// An expression that does the same when it is evaluated. Needs a workspace.
Expr* refusal_of_row(Oid relid, const RowConstraint& broken);

} // namespace braid::writes
