// Expressions reduced to a few numbers, by which an outline tells that a summary cannot serve.
#pragma once

#include "query/rel.h"
#include "stored/catalog/state.h"

namespace braid::stored {

// A few bits for the expression's functions and constants, whatever its columns. Equal expressions have the same.
uint64 signature_of(const Expr* expr);

// Those of the expression and of all its parts.
uint64 signatures_in(const Expr* expr);

// The values of the table's columns that can meet the conditions, for each column of which that is plain to see.
Vec<Range> ranges_in(const Vec<Expr*>& conditions, const Rel* table);

} // namespace braid::stored
