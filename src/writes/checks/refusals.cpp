#include "writes/checks/refusals.h"

#include "catalog/columns.h"

namespace braid::writes {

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

void refuse_row(Oid relid) {
    ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
            errmsg("new row for foreign table \"%s\" is outside its bounds", get_rel_name(relid)),
            errdetail("The row breaks its partition bound or its partition_predicate, so no query would find it."),
            errhint("To move a row to another branch, delete and insert it. The table's owner can write outside the "
                    "bounds with braid.ignore_predicates."));
}

} // namespace braid::writes

BRAID_SQL_FUNCTION(braid_refuse_values) {
    braid::writes::refuse_values(PG_GETARG_OID(0), PG_GETARG_BOOL(1), TextDatumGetCString(PG_GETARG_DATUM(2)));
}

BRAID_SQL_FUNCTION(braid_refuse_row) {
    const Oid relid = PG_GETARG_OID(0);
    if (get_rel_name(relid) == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("relation with OID %u does not exist", relid));
    braid::writes::refuse_row(relid);
}
