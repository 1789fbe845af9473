#include "writes/checks/refusals.h"

#include "catalog/columns.h"
#include "query/build.h"

namespace braid::writes {

namespace {

[[noreturn]] void refuse_values(Oid relid, bool is_not_null, Text name) {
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

[[noreturn]] void refuse_outside_bounds(Oid relid) {
    ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
            errmsg("new row for foreign table \"%s\" is outside its bounds", get_rel_name(relid)),
            errdetail("The row breaks its partition bound or its partition_predicate, so no query would find it."),
            errhint("To move a row to another branch, delete and insert it. The table's owner can write outside the "
                    "bounds with braid.ignore_predicates."));
}

} // namespace

void refuse_row(Oid relid, const RowConstraint& broken) {
    if (broken.kind == RowConstraint::bounds)
        refuse_outside_bounds(relid);
    refuse_values(relid, broken.kind == RowConstraint::not_null, broken.name);
}

Expr* refusal_of_row(Oid relid, const RowConstraint& broken) {
    Vec<Expr*> arguments{expr_of(makeConst(OIDOID, -1, InvalidOid, sizeof(Oid), relid, false, true))};
    if (broken.kind != RowConstraint::bounds) {
        arguments.push(boolean(broken.kind == RowConstraint::not_null));
        arguments.push(expr_of(makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum(broken.name), false, false)));
    }
    const Vec<Oid> types = arguments.map([](Expr* argument) { return type_of(argument); });
    return call(own_function("refuse_row", types), arguments);
}

} // namespace braid::writes

BRAID_SQL_FUNCTION(braid_refuse_values) {
    braid::writes::refuse_values(PG_GETARG_OID(0), PG_GETARG_BOOL(1), TextDatumGetCString(PG_GETARG_DATUM(2)));
}

BRAID_SQL_FUNCTION(braid_refuse_row) {
    const Oid relid = PG_GETARG_OID(0);
    if (get_rel_name(relid) == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("relation with OID %u does not exist", relid));
    braid::writes::refuse_outside_bounds(relid);
}
