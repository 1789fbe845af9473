// The foreign-data wrappers as PostgreSQL sees them: a table of callbacks, and a check of options.

#include "catalog/options.h"
#include "fdw/modify.h"
#include "fdw/scan.h"
#include "schema/analyze/analyze.h"
#include "schema/import/import.h"
#include "sources/odbc/driver.h"

extern "C" {
#include <access/reloptions.h>
#include <catalog/pg_foreign_server_d.h>
#include <foreign/fdwapi.h>
}

namespace braid::fdw {
namespace {

// All wrappers share the callbacks; what differs between them lies behind the drivers and dialects.
Datum callbacks() {
    FdwRoutine* routine = makeNode(FdwRoutine);
    add_scan_planning(routine);
    add_scan_execution(routine);
    add_writes(routine);
    routine->AnalyzeForeignTable = analyze_table;
    routine->ImportForeignSchema = import_foreign_schema;
    return PointerGetDatum(routine);
}

Datum validate(catalog::Wrapper wrapper, FunctionCallInfo fcinfo) {
    catalog::validate_options(wrapper, PG_GETARG_OID(1), untransformRelOptions(PG_GETARG_DATUM(0)));
    PG_RETURN_VOID();
}

} // namespace
} // namespace braid::fdw

BRAID_SQL_FUNCTION(braid_handler) {
    return braid::fdw::callbacks();
}

BRAID_SQL_FUNCTION(braid_postgres_validator) {
    return braid::fdw::validate(braid::catalog::Wrapper::postgres, fcinfo);
}

BRAID_SQL_FUNCTION(braid_odbc_validator) {
    braid::fdw::validate(braid::catalog::Wrapper::odbc, fcinfo);
    if (PG_GETARG_OID(1) == ForeignServerRelationId)
        braid::odbc::validate_server(untransformRelOptions(PG_GETARG_DATUM(0)));
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_trino_validator) {
    return braid::fdw::validate(braid::catalog::Wrapper::trino, fcinfo);
}
