// Notes what queries ask, for braid.advise.
#pragma once

#include "query/rel.h"

namespace braid::stored {

// For how many calls this planning is to be recorded. Of lookups only a few are, and the others get 0.
int calls_to_record(const Query* query);

// `parts` are the query and its subqueries as they were lifted, and `time` is that estimated for the plan.
void record_query(const Vec<Rel*>& parts, int calls, double time);

// Has DROP DATABASE remove its patterns, which would else keep their places for good.
void forget_dropped_databases();

} // namespace braid::stored
