// Where a statement's answer depends on an enum's labels being those of the source.
//   WHERE mood = 'sad' finds no row once the source has renamed that label, and max(mood) needs the source's order.
#pragma once

#include "pg/nodes.h"

namespace braid::planner {

struct EnumUse {
    Oid type;    // ANYENUMOID for a whole row, which may hold any
    Expr* label; // a constant or a parameter, perhaps an array, that is compared with; null if values are ordered
};

Vec<EnumUse> enum_uses(Query* query);

} // namespace braid::planner
