// Turns a source's keys into declarations, and its checks into constraints, where they hold on the hub too.
#pragma once

#include "catalog/declarations.h"
#include "schema/import/names.h"
#include "schema/import/record.h"

namespace braid::schema {

// The hub's columns for these of the source. Empty if the table lacks one of them.
Vec<AttrNumber> columns_reading(Oid relid, const Names& names);

bool is_import_of(Oid relid, const catalog::ForeignKey& key, const SourceForeignKey& source);

// The tables that a foreign key from `schema` may reference: those that read a whole table of the server.
ByRemoteName<Oid> referable_tables(Oid server, Oid schema);

// Both update the record, and return a description of each key and check that they changed.

// Removes those that were imported and that the source no longer has.
Vec<Text> withdraw_constraints(Oid relid, ImportRecord& record, const SourceTable& source);

// Adds those that were not imported yet.
Vec<Text> adopt_constraints(Oid relid, ImportRecord& record, const SourceTable& source, ByRemoteName<Oid>& referable);

} // namespace braid::schema
