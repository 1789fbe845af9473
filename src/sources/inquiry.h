// Asks a source, in one small statement, whether it still has certain facts.
#pragma once

#include "catalog/imported_facts.h"
#include "pg/spi.h"
#include "sources/source_catalog.h"

namespace braid::schema {

struct Inquiry {
    Vec<const catalog::Fact*> facts;
    Vec<const catalog::RemoteTable*> tables; // those that the facts name, each once

    int position_of(Oid relid) const;
    const catalog::RemoteTable& table(Oid relid) const { return *tables[position_of(relid)]; }
    Names remote_names(Oid relid, const Vec<AttrNumber>& columns) const;
    Vec<const catalog::Fact*> facts_of(catalog::FactKind kind) const;
};

Inquiry inquiry_about(const Vec<const catalog::Fact*>& facts);

struct FactQuery {
    Text sql; // null if the engine cannot be asked
    int width;
    // Fills in the inquiry's tables, by position. Of columns, it lists only what it was asked about.
    void (*read)(const Vec<pg::TextRow>& rows, Vec<SourceTable>& tables);
};

FactQuery fact_query(remote::Endpoint endpoint, const Inquiry& inquiry);

// The inquiry's tables with their primary keys, from a source that has no such query. Empty if it cannot tell.
Vec<SourceTable> with_primary_keys(remote::Endpoint endpoint, const Inquiry& inquiry);

// The inquiry's tables, as the rows of the query's answer show them.
Vec<SourceTable> present_tables(const Inquiry& inquiry, const FactQuery& query, const Vec<pg::TextRow>& rows);

} // namespace braid::schema
