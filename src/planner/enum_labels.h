// Fetches an enum column as text where the hub needs only its labels, so that one which its type lacks does no harm.
//   before: SELECT count(*) FROM (customer: id, mood) JOIN local USING (id) WHERE mood <> 'sad' GROUP BY mood
//   after:  SELECT count(*) FROM (customer: id, mood::text AS label) JOIN local USING (id) WHERE label <> 'sad' ...
// A column that is returned, sorted or given to a function stays as it is.
#pragma once

#include "query/rel.h"

namespace braid::planner {

// Of a plan that is about to be cut, and of which `needed` is wanted.
Rel* with_labels_for_enums(Rel* plan, Cols needed);

} // namespace braid::planner
