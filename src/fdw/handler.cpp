// The foreign-data wrappers as PostgreSQL sees them: a table of callbacks.

#include "fdw/modify.h"
#include "fdw/scan.h"
#include "schema/analyze/analyze.h"
#include "schema/import/import.h"

extern "C" {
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
    routine->AnalyzeForeignTable = schema::analyze_table;
    routine->ImportForeignSchema = schema::import_foreign_schema;
    return PointerGetDatum(routine);
}

} // namespace
} // namespace braid::fdw

BRAID_SQL_FUNCTION(braid_handler) {
    return braid::fdw::callbacks();
}
