// DEFAULT in a rule or in a BEGIN ATOMIC body. PostgreSQL's rewriter turns a DEFAULT that the hub has none for into a
// null constant, and in a statement from the catalogs nothing tells that from a NULL that the user wrote.
// So a stored statement that says DEFAULT is marked: it gets a flag, and its other values a relabeling to their own
// type. Neither changes what it does or how it is printed. A bare null in a marked statement was DEFAULT.
#pragma once

#include "pg/nodes.h"

namespace braid::writes {

// The flag is GROUP BY DISTINCT, which means nothing in a write, and which every version stores and passes on.
inline bool is_marked_body(const Query* write) {
    return write->groupDistinct;
}

// Marks the function or rule of this OID. Without one it marks all that need it, such as those of an earlier release.
void mark_defaults_in_bodies(Oid object = InvalidOid);

enum class Bodies { all, unmarked };

// Whether one of them says DEFAULT in a write that may reach this table.
bool has_default_in_body(Oid relid, Bodies which);

} // namespace braid::writes
