// From the query that a user gives for a summary to the one whose rows are stored.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::stored {

// The keys, then count(*) and whatever else lets each aggregate be rolled up, in canonical form. HAVING and ORDER BY
// are left out, and grouping sets become their finest grouping: all that follows from the rows that are stored.
Text summary_query(Text sql);

// It follows the relation when that gains or loses columns.
Text cache_query(Oid relid);

// Of such a query, parsed.
Oid cached_relation(const Query* query);

} // namespace braid::stored
