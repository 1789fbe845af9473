#include "sources/inquiry.h"

namespace braid::schema {

using catalog::Fact;
using catalog::FactKind;

int Inquiry::position_of(Oid relid) const {
    for (int position = 0; position < tables.size(); ++position)
        if (tables[position]->relid == relid)
            return position;
    return -1;
}

Names Inquiry::remote_names(Oid relid, const Vec<AttrNumber>& columns) const {
    return columns.map([&](AttrNumber number) { return table(relid).column_names[number - 1]; });
}

Vec<const Fact*> Inquiry::facts_of(FactKind kind) const {
    return facts.where([&](const Fact* fact) { return fact->kind == kind; });
}

Inquiry inquiry_about(const Vec<const Fact*>& facts) {
    Inquiry inquiry{facts};
    for (const Fact* fact : facts)
        for (const Oid relid : {fact->relid, fact->target})
            if (OidIsValid(relid) && inquiry.position_of(relid) < 0)
                inquiry.tables.push(catalog::remote_table(relid));
    return inquiry;
}

FactQuery fact_query(remote::Endpoint endpoint, const Inquiry& inquiry) {
    const SourceCatalog& source = source_catalog(endpoint.server);
    return source.fact_query != nullptr ? source.fact_query(endpoint, inquiry) : FactQuery{};
}

Vec<SourceTable> with_primary_keys(remote::Endpoint endpoint, const Inquiry& inquiry) {
    const SourceCatalog& source = source_catalog(endpoint.server);
    if (source.with_primary_key == nullptr)
        return {};
    return inquiry.tables.map([&](const auto* table) { return source.with_primary_key(endpoint, *table); });
}

Vec<SourceTable> present_tables(const Inquiry& inquiry, const FactQuery& query, const Vec<pg::TextRow>& rows) {
    Vec<SourceTable> tables = inquiry.tables.map([](const catalog::RemoteTable*) { return SourceTable{}; });
    query.read(rows, tables);
    return tables;
}

} // namespace braid::schema
