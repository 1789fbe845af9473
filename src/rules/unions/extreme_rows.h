// Finds the rows that have the highest or lowest value in the same scan as that value.
#pragma once

#include "query/rule.h"

namespace braid {

extern const Rule<Subtree> find_extremes_once;

// With that rule applied wherever it fits.
Rel* with_extremes_found_once(Rel* rel, Cols needed);

} // namespace braid
