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
    Expr* scaled_up(Expr* total) const;

    Expr* value;           // NULL where the float is of the other magnitude
    Expr* scale = nullptr; // null if they are taken as they are
};

// Just one for a value that is no float, or cannot be huge.
Vec<Magnitude> magnitudes_of(Expr* value);

// Whether it is the value of one of two magnitudes, so that its total cannot overflow.
bool is_of_one_magnitude(const Expr* value);

// With the whole float in place of each of its magnitudes. A magnitude fails only where the float itself does.
Expr* without_magnitudes(const Expr* expr);

} // namespace braid
