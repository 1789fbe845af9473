// The CHECK and NOT NULL constraints that a user has put on a foreign table. Queries are planned by them, and the
// source may not have them, so the hub holds each written row to them. Imported ones are the source's to enforce.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::catalog {

struct RowConstraint {
    bool is_not_null;
    Text name;       // of the CHECK, or of the NOT NULL column
    Expr* condition; // over Vars of varno 1; a row breaks it only if it is false
    Vec<AttrNumber> columns;
};

// The table must be locked.
Vec<RowConstraint> declared_constraints(Oid relid);

} // namespace braid::catalog
