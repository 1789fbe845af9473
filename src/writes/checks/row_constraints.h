// What each row that the hub writes to a foreign table must meet: the table's bounds, and the CHECK and NOT NULL
// constraints that a user has put on it. Queries are planned by these, and the source may not have them.
// Imported constraints are the source's to enforce.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::writes {

struct RowConstraint {
    enum Kind { not_null, check, bounds };

    Kind kind;
    Text name;       // of the CHECK, or of the NOT NULL column
    Expr* condition; // over Vars of varno 1; a row breaks it only if it is false
    Vec<AttrNumber> columns;

    // On a stored column, and not on the expression of a virtual one.
    bool is_plain_not_null() const { return kind == not_null && IsA(AS(NullTest, condition)->arg, Var); }

    bool reads_any(const Vec<AttrNumber>& numbers) const {
        return columns.any([&](AttrNumber number) { return numbers.contains(number); });
    }
};

// The CHECK and NOT NULL constraints of a table or a parent, which must be locked.
Vec<RowConstraint> declared_constraints(Oid relid);

// Those of a Braid table, and then its bounds. None if braid.ignore_predicates exempts the current user.
Vec<RowConstraint> enforced_constraints(Oid relid);

} // namespace braid::writes
