// A relation's owner and columns, from the system caches. Nothing here takes a lock.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::catalog {

struct Column {
    AttrNumber number;
    Text name;
    Oid type;
    int32 typmod;
    Oid collation;
    bool not_null;
};

// Without the dropped ones.
Vec<Column> columns_of(Oid relid);

// Without the virtual generated ones either: those that a source has.
Vec<Column> stored_columns_of(Oid relid);

// The stored columns of the table that these expressions read as Vars of this varno, alone or within a whole row.
Vec<AttrNumber> columns_read(const void* exprs, Oid relid, int varno);

// The members of one of PostgreSQL's sets of columns, which shift their numbers to make room for system columns.
Vec<AttrNumber> attribute_numbers(const Bitmapset* columns);

// InvalidOid if the relation is gone.
Oid owner_of(Oid relid);

// Whether the current user has the owner's privileges.
bool is_own(Oid relid);
void require_ownership(Oid relid);

// Whether it is a table or view of any kind, and not an index, a sequence or a type.
bool has_rows(Oid relid);

// Quoted and with its schema.
Text qualified_name(Oid relid);

// With its schema only if the search path would not find it. Null if the relation is gone.
Text visible_name(Oid relid);

// Quoted and separated by commas.
Text column_list(Oid relid, const Vec<AttrNumber>& columns);

} // namespace braid::catalog
