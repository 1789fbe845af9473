// The arguments of ExecutorCheckPerms_hook, which PostgreSQL 16 changed.
#pragma once

#include "pg/nodes.h"

namespace braid::pg {

constexpr AclMode changing_privileges = ACL_INSERT | ACL_UPDATE | ACL_DELETE;

// The tables that a statement needs the privilege to change.
#if PG_VERSION_NUM >= 160000
inline Vec<Oid> tables_to_change(const List* /*range_table*/, const List* permissions, bool /*raises*/) {
    const auto entries = vec_of<RTEPermissionInfo>(permissions);
#else
inline Vec<Oid> tables_to_change(const List* range_table, bool /*raises*/) {
    const auto entries = vec_of<RangeTblEntry>(range_table);
#endif
    Vec<Oid> tables;
    for (const auto* entry : entries)
        if ((entry->requiredPerms & changing_privileges) != 0)
            tables.push(entry->relid);
    return tables;
}

} // namespace braid::pg
