// What the hub tests of the rows that a whole write returns: the table's bounds and its declared constraints.
#pragma once

#include <optional>

#include "query/expr.h"
#include "query/rel.h"

namespace braid::writes {

// What a write does to one table.
struct Assignments {
    const Rel* scan;
    const Rel* rows; // that the values are computed from
    Vec<AttrNumber> attributes;
    Vec<Col> values;
    bool is_insert;
};

// Conditions over the scan's columns that raise an error for a new row that the table must not hold. There is none for
// what the values are sure to meet. Nothing if one needs a column that the scan lacks.
// A constraint's error names the table `named`.
std::optional<Vec<Expr*>> checks_of_write(const Assignments& write, Oid named);

} // namespace braid::writes
