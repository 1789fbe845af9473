// The conditions that name some rows of a stored result: `matching` and `frozen`.
#pragma once

#include "stored/catalog/definition.h"

namespace braid::stored {

// As the current user means it. Over the result's columns, as Vars of varno 1.
Expr* read_condition(Oid relid, Text sql);

// With the clock and all else that may change replaced by its value, so that it names the same rows for ever.
// Raises an error if that cannot be done, or if it reads an aggregate of a summary.
Expr* pinned_condition(const Definition& definition, const Query* query, Expr* condition);

} // namespace braid::stored
