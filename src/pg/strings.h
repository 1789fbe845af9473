// The types that hold nothing but characters.
#pragma once

#include "pg/postgres.h"

namespace braid::pg {

// Not a domain over one of them.
inline bool is_string(Oid type) {
    return type == TEXTOID || type == VARCHAROID || type == BPCHAROID;
}

} // namespace braid::pg
