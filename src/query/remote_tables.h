// catalog::remote_table copies a table's definition each time. A query asks for it again and again, so it keeps one.
#pragma once

#include "catalog/tables.h"
#include "query/workspace.h"

namespace braid {

inline const catalog::RemoteTable* kept_remote_table(Oid relid) {
    auto& kept = attached_to<Memo<const catalog::RemoteTable*>>(workspace);
    return kept.get(relid, [&] { return catalog::remote_table(relid); });
}

} // namespace braid
