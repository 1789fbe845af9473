// A null as SQL text.
#pragma once

#include "dialects/dialect.h"

namespace braid::dialects {

// A source that needs to know its type has a spelling named "null", in which {0} is the name of that type.
Text null_literal(const Dialect& dialect, Family family);

} // namespace braid::dialects
