// The differences between PostgreSQL 15, 16, 17 and 18 that concern a table's columns and constraints.
#pragma once

#include "pg/nodes.h"

extern "C" {
#include <access/table.h>
#include <catalog/pg_attribute.h>
#include <rewrite/rewriteHandler.h>
#include <utils/rel.h>
}

namespace braid::pg {

// Such a column is stored nowhere, so a source need not have it.
inline bool is_virtual_column([[maybe_unused]] Oid relid, [[maybe_unused]] AttrNumber column) {
#if PG_VERSION_NUM >= 180000
    return column > 0 && get_attgenerated(relid, column) == ATTRIBUTE_GENERATED_VIRTUAL;
#else
    return false;
#endif
}

// Puts its expression in the place of each virtual column of the table, which has this range-table index.
inline Node* without_virtual_columns(const void* expr, [[maybe_unused]] Oid relid, [[maybe_unused]] int index) {
#if PG_VERSION_NUM >= 180000
    Relation relation = table_open(relid, NoLock);
    Node* expanded = expand_generated_columns_in_expr(node_of(expr), relation, index);
    table_close(relation, NoLock);
    return expanded;
#else
    return node_of(expr);
#endif
}

inline bool is_enforced([[maybe_unused]] const ConstrCheck& check) {
#if PG_VERSION_NUM >= 180000
    return check.ccenforced;
#else
    return true;
#endif
}

} // namespace braid::pg
