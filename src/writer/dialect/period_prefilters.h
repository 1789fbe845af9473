// Lets a source narrow its rows by the period of a date, which PostgreSQL takes from an instant in the hub's time zone.
//   hub:    WHERE date_trunc('month', day) = $1
//   source: WHERE day >= $1::date - 2 AND day <= $1::date + 33
#pragma once

#include "query/expr.h"

namespace braid {

// A condition that holds wherever this one does. Null unless it compares date_trunc or to_char with a value.
Expr* period_prefilter(const Expr* condition);

} // namespace braid
