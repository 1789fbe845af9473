// Which expressions the dialect's printer treats as strings.
#pragma once

#include "query/expr.h"

namespace braid {

// Of the type text, varchar or char, or of a domain over one of them.
bool is_string(const Expr* expr);

} // namespace braid
