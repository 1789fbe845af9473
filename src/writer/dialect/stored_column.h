// A table's column as a source that is not PostgreSQL stores it, and the dialect's forms around it.
#pragma once

#include "remote/sql.h"

namespace braid {

struct StoredColumn {
    Text sql; // as the statement names it
    Oid relid;
    AttrNumber number;
    Oid type; // not a domain
    int32 typmod;

    remote::Part part() const { return {remote::Part::Kind::column, sql}; }
};

StoredColumn stored_column(Text sql, Oid relid, AttrNumber number);

// Fills one of the forms that dialects::Type has for a table's column.
remote::Sql in_form(const dialects::Dialect& dialect, Text form, const StoredColumn& column);

// In the form in which the source computes with it.
remote::Sql as_read(const dialects::Dialect& dialect, const StoredColumn& column);

// False if the source only reads the type in a form for the hub, which it would not store as the same value.
bool is_stored_as_read(const dialects::Dialect& dialect, Oid type);

} // namespace braid
