// Takes apart an aggregate that picks its values by a condition.
//   sum(CASE WHEN d.weekday = 1 THEN s.amount END)    is    sum(s.amount) of the rows where d.weekday = 1
#pragma once

#include "query/expr.h"

namespace braid {

struct Pivot {
    const Aggref* plain; // without the condition; null if the aggregate is no pivot
    Expr* condition;
    const Aggref* zeros; // for a sum with ELSE 0: yields that zero if a row fails the condition
};

Pivot as_pivot(const Aggref* call);

// `condition` is its FILTER, and may be null.
const Aggref* with_argument(const Aggref* call, Expr* value, Expr* condition);

} // namespace braid
