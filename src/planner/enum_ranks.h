// Makes a statement order an enum's values as the source does, where the hub's type has fallen behind.
//   before: SELECT max(mood) FROM t WHERE mood > 'calm'
//   after:  SELECT (labels[max(rank(mood))])::mood FROM t WHERE rank(mood) > rank('calm')
// Some uses stay as they are, such as the ORDER BY of a UNION. enum_uses.h finds those in the result.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::planner {

// A copy of the statement in which the type's values have the order of `labels`.
Query* with_enum_order(Query* query, Oid type, const Vec<Text>& labels);

} // namespace braid::planner
