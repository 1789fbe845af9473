// The SQL/JSON syntax, which PostgreSQL 16 and 17 added in turn.
#pragma once

#include "pg/nodes.h"

namespace braid::pg {

// Such a node converts values to and from JSON without naming a function.
inline bool is_json_syntax([[maybe_unused]] const Node* node) {
#if PG_VERSION_NUM >= 170000
    return IsA(node, JsonConstructorExpr) || IsA(node, JsonExpr);
#elif PG_VERSION_NUM >= 160000
    return IsA(node, JsonConstructorExpr);
#else
    return false;
#endif
}

} // namespace braid::pg
