// Which types mean the same on the hub and on any PostgreSQL source.
#pragma once

#include "pg/postgres.h"

namespace braid::pg {

inline bool is_integer(Oid type) {
    return type == INT2OID || type == INT4OID || type == INT8OID;
}

// Like getBaseType, which searches the catalog even for a built-in type.
inline Oid base_type(Oid type) {
    return type < FirstGenbkiObjectId ? type : getBaseType(type);
}

// Built in, with the same OID everywhere and a binary form that does not depend on the database.
// Values of other types (enums, domains, composites, extension types, regclass, money) travel as text.
bool is_portable_type(Oid type);

// regclass and its kin, or an array of one. Its values mean something only in their own database, and are printed
// according to the search_path.
bool is_object_name(Oid type);

} // namespace braid::pg
