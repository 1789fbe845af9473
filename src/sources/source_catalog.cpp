#include "sources/source_catalog.h"

#include "catalog/source_kind.h"
#include "pg/subtransaction.h"

namespace braid::schema {

const SourceCatalog& source_catalog(Oid server) {
    return catalog::kind_of(server).source_catalog;
}

Vec<SourceTable> describe_existing(remote::Endpoint endpoint, const Selection& selection, Names* missing) {
    const auto& describe = source_catalog(endpoint.server).describe;
    if (selection.schemas.empty())
        return describe(endpoint, selection);
    Vec<SourceTable> tables;
    for (Text schema : selection.schemas) {
        Vec<SourceTable> found;
        ErrorData* error = pg::attempt([&] {
            found = describe(endpoint, {schema == nullptr ? Names{} : Names{schema}, selection.tables});
        });
        if (error != nullptr && error->sqlerrcode != ERRCODE_FDW_SCHEMA_NOT_FOUND)
            ReThrowError(error);
        if (error != nullptr && missing != nullptr)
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
