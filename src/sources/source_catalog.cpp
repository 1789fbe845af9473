#include "sources/source_catalog.h"

#include "catalog/source_kind.h"
#include "pg/subtransaction.h"

namespace braid::schema {
namespace {

// Any other error of `ask` is raised.
template <typename Ask> bool is_schema_missing(Ask ask) {
    ErrorData* error = pg::attempt(ask);
    if (error != nullptr && error->sqlerrcode != ERRCODE_FDW_SCHEMA_NOT_FOUND)
        ReThrowError(error);
    return error != nullptr;
}

Vec<Names> halves_of(const Names& names) {
    Vec<Names> halves{Names(), Names()};
    for (int index = 0; index < names.size(); ++index)
        halves[index < names.size() / 2 ? 0 : 1].push(names[index]);
    return halves;
}

} // namespace

const SourceCatalog& source_catalog(Oid server) {
    return catalog::kind_of(server).source_catalog;
}

Vec<SourceTable> describe_existing(remote::Endpoint endpoint, const Selection& selection, Names* missing) {
    const auto& describe = source_catalog(endpoint.server).describe;
    if (selection.schemas.empty())
        return describe(endpoint, selection);
    Vec<SourceTable> tables;
    // Each question searches the whole catalog, so one for each of many tenants' schemas would take quadratic time.
    if (catalog::kind_of(endpoint.server).has_hub_catalogs && selection.schemas.size() > 1) {
        if (is_schema_missing([&] { tables = describe(endpoint, selection); }))
            for (const Names& half : halves_of(selection.schemas))
                tables.append(describe_existing(endpoint, {half, selection.tables}, missing));
        return tables;
    }
    for (Text schema : selection.schemas) {
        Vec<SourceTable> found;
        const Selection one{schema == nullptr ? Names{} : Names{schema}, selection.tables};
        if (is_schema_missing([&] { found = describe(endpoint, one); }) && missing != nullptr)
            missing->push(schema);
        for (SourceTable table : found) {
            if (schema == nullptr && !same_text(table.schema, found[0].schema))
                break;
            table.schema = schema;
            tables.push(table);
        }
    }
    return tables;
}

} // namespace braid::schema
