// The types in which a source holds a stored result's columns.
#pragma once

#include "catalog/columns.h"
#include "dialects/dialect.h"
#include "pg/nodes.h"

namespace braid::stored {

// Those of the table that holds the query's rows. `server` is InvalidOid for the hub.
Vec<catalog::Column> columns_for(const Query* query, Oid server);

// Raises an error if the server has no type that holds the column's values without loss.
Text type_at(Oid server, const dialects::Dialect& dialect, const catalog::Column& column);

// The column as CREATE INDEX names it.
Text index_part(const dialects::Dialect& dialect, Oid relid, Text column);

} // namespace braid::stored
