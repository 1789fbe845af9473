// Checks that operators are well formed, so that a faulty rule is caught where it errs and not by a wrong answer.
#pragma once

#include "query/rel.h"

namespace braid {

// What is wrong with the node or one below it; null if nothing is.
Text fault_in(const Rel* root);

// What keeps `after` from standing for `before`, of which `needed` is read; null if nothing does.
Text fault_in_replacement(const Rel* before, const Rel* after, Cols needed);

} // namespace braid
