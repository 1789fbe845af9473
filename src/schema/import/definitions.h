// The DDL for a source's tables and columns. It runs as the current user, who needs the usual privileges.
#pragma once

#include "schema/import/hub_types.h"
#include "schema/import/record.h"

namespace braid::schema {

struct Destination {
    Oid server;
    Oid schema;
    ImportSettings settings;
    HubTypes types;
};

// Creates the table with its columns and comments, but without keys and checks.
Oid create_table(Destination& destination, const SourceTable& source, Text name);

void add_column(Destination& destination, Oid relid, const SourceColumn& column);

// Gives the column the source's default, or none.
void set_default(Oid relid, Text name, const SourceColumn& column);

struct TypeClauses {
    Text type;
    Text collation; // empty, or " COLLATE name"
};

// Gives notice of what the hub lacks.
TypeClauses type_clauses(Destination& destination, Text table, const SourceColumn& column);

void alter_table(Oid relid, Text action);

} // namespace braid::schema
