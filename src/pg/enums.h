// The hub's enum types.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::pg {

// The enum whose values the type holds, through any domains and arrays; InvalidOid if there is none.
Oid enum_within(Oid type);

// In their order. Empty for a type that is no enum.
Vec<Text> labels_of(Oid type);

// The cast by which an enum's value becomes its label, and a label a value.
Expr* through_text(Expr* value, Oid type);

} // namespace braid::pg
