// Lets a summary of a table answer a query on a security-barrier view of it.
//   view:   SELECT day, amount FROM sales WHERE shop = 3, with security_barrier
//   query:  SELECT day, sum(amount) FROM view GROUP BY 1
// Requires: nothing between the aggregate and the barrier could show a row that it is given. With WHERE leak(day), the
// function might see the days of other shops. The caller puts a barrier above the answer, for the same reason.
#pragma once

#include "query/rel.h"

namespace braid::stored {

// Null unless the aggregate reads exactly one barrier, and can do without it.
Rel* without_barrier(Rel* aggregate);

} // namespace braid::stored
