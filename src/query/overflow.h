// Totals that can overflow. PostgreSQL never computes those of rows that a join drops, so a rewrite that does must not
// fail on them.
#pragma once

#include "query/expr.h"

namespace braid {

// Whether the aggregate's running total can leave the range of its type.
bool may_overflow(const Aggref* call);

// Whether its total is a float, which can be computed in magnitudes.
bool has_float_total(const Aggref* call);

// The floats that are totalled together: the ordinary ones, or the huge ones, which are first scaled down by a power of
// two. No total of either overflows, nor one of their squares as a float8. Only scaling it up again may.
struct Magnitude {
    // The condition of an aggregate that has `filter` of its own, which may be null.
    Expr* within(Expr* filter) const;
    Expr* scaled_up(Expr* total) const;

    Expr* value;
    Expr* condition = nullptr; // null for all values
    Expr* scale = nullptr;     // null if they are taken as they are
};

// Just one for a value that is no float, or cannot be huge.
Vec<Magnitude> magnitudes_of(Expr* value);

// Whether the aggregate takes just one of two magnitudes, so that it cannot overflow.
bool is_of_one_magnitude(const Aggref* call);

} // namespace braid
