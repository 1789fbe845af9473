// Operators as text, for those who work on Braid.
#pragma once

#include "query/rel.h"

namespace braid {

// One line for each operator, with its inputs indented below it, and then the subqueries. Column 7 is written as #7.
Text print_plan(const Rel* root);

} // namespace braid
