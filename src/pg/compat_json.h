// The SQL/JSON syntax, which PostgreSQL 16 and 17 added in turn.
#pragma once

#include "pg/nodes.h"
#include "pg/walk.h"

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

// JSON_ARRAYAGG and JSON_OBJECTAGG as the plain aggregate or window function inside them, under the cast that RETURNING
// asks for. Null for any other node.
inline Expr* without_json_aggregate_syntax([[maybe_unused]] const Node* node) {
#if PG_VERSION_NUM >= 160000
    const JsonConstructorExpr* constructor = AS(JsonConstructorExpr, node);
    if (constructor == nullptr || constructor->func == nullptr)
        return nullptr;
    if (constructor->coercion == nullptr)
        return constructor->func;
    return replace_nodes(constructor->coercion,
                         [&](Node* part) { return IsA(part, CaseTestExpr) ? constructor->func : nullptr; });
#else
    return nullptr;
#endif
}

} // namespace braid::pg
