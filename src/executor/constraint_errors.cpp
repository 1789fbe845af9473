#include "executor/constraint_errors.h"

#include "catalog/columns.h"

namespace braid::executor {

void refuse_values(Oid relid, bool is_not_null, Text name) {
    const Text qualified = catalog::qualified_name(relid); // fails if there is no such table
    const Text table = get_rel_name(relid);
    ereport(ERROR, errcode(is_not_null ? ERRCODE_NOT_NULL_VIOLATION : ERRCODE_CHECK_VIOLATION),
            is_not_null
                ? errmsg("null value in column \"%s\" of relation \"%s\" violates not-null constraint", name, table)
                : errmsg("new row for relation \"%s\" violates check constraint \"%s\"", table, name),
            errdetail("The constraint is declared on %s, and queries rely on it.", qualified),
            err_generic_string(PG_DIAG_SCHEMA_NAME, get_namespace_name(get_rel_namespace(relid))),
            err_generic_string(PG_DIAG_TABLE_NAME, table),
            err_generic_string(is_not_null ? PG_DIAG_COLUMN_NAME : PG_DIAG_CONSTRAINT_NAME, name));
}

} // namespace braid::executor

BRAID_SQL_FUNCTION(braid_refuse_values) {
    braid::executor::refuse_values(PG_GETARG_OID(0), PG_GETARG_BOOL(1), TextDatumGetCString(PG_GETARG_DATUM(2)));
}
