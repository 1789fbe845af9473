// A value that the hub computes for a source is computed before any row asks for it. Its error is put off until one
// does (see executor/deferred_errors.h). Where that cannot be done, an expression that may skip it stays on the hub.
#pragma once

#include "query/rel.h"

namespace braid {

// Whether an error in this parameter of a statement for the site can occur, and can be put off.
bool has_deferrable_error(const Expr* value, Site site);

// Null if the expression has no value that would fail too early.
Text refusal_of_guarded_values(const Expr* expr, Site site);

} // namespace braid
