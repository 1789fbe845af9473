// The dialects by name. Few files need this, so a new dialect does not recompile all that include dialect.h.
#pragma once

#include "dialects/dialect.h"

namespace braid::dialects {

#define DIALECT(name) extern const Dialect name;
#include "dialects/dialects.inc"
#undef DIALECT

} // namespace braid::dialects
