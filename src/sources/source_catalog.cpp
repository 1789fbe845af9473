#include "sources/source_catalog.h"

#include "pg/subtransaction.h"
#include "sources/odbc/catalog/catalog.h"
#include "sources/postgres/catalog/catalog.h"
#include "sources/trino/catalog/catalog.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid::fdw {

const SourceCatalog& source_catalog(Oid server) {
    switch (catalog::wrapper_of(server)) {
    case catalog::Wrapper::postgres:
        return postgres::source;
    case catalog::Wrapper::odbc:
        return odbc::source;
    case catalog::Wrapper::trino:
        return trino::source;
    default:
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("server \"%s\" does not use one of Braid's wrappers", GetForeignServer(server)->servername),
                errhint("braid.convert_server converts a postgres_fdw server."));
    }
}

Vec<SourceTable> describe_existing(remote::Endpoint endpoint, const Selection& selection, Names* missing) {
    const auto describe = source_catalog(endpoint.server).describe;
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

} // namespace braid::fdw
