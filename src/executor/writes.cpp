#include "executor/writes.h"

#include "catalog/tables.h"
#include "catalog/written_tables.h"
#include "executor/reader.h"

namespace braid::executor {

WritePlan plan_of_insert(const Query* query) {
    WritePlan plan{.overrides_identity = query->override == OVERRIDING_SYSTEM_VALUE,
                   .ignores_identity = query->override == OVERRIDING_USER_VALUE};
    for (const TargetEntry* target : each<TargetEntry>(query->targetList))
        if (!target->resjunk)
            plan.assigned.push(target->resno);
    return plan;
}

List* pack(const WritePlan& plan) {
    List* packed = NIL;
    for (const bool flag : {plan.overrides_identity, plan.ignores_identity, plan.by_address, plan.has_join})
        packed = lappend_int(packed, flag ? 1 : 0);
    for (const AttrNumber column : plan.assigned)
        packed = lappend_int(packed, column);
    return packed;
}

WritePlan unpack_write(const List* packed) {
    WritePlan plan{};
    int next = 0;
    for (bool* flag : {&plan.overrides_identity, &plan.ignores_identity, &plan.by_address, &plan.has_join})
        *flag = list_nth_int(packed, next++) != 0;
    while (next < list_length(packed))
        plan.assigned.push(static_cast<AttrNumber>(list_nth_int(packed, next++)));
    return plan;
}

void before_write(Oid relid) {
    Reader::note_write(relid);
    catalog::note_written(relid);
}

// What has no index may be a view of the other.
bool may_change(Oid written, Oid read) {
    if (!catalog::is_braid_table(written))
        return false;
    const catalog::RemoteTable* target = catalog::remote_table(written);
    const catalog::RemoteTable* table = catalog::remote_table(read);
    return target->server == table->server &&
           (catalog::remote_indexes(read).empty() || same_text(target->table_name, table->table_name));
}

void refuse_row(Oid relid) {
    ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
            errmsg("new row for foreign table \"%s\" is outside its bounds", get_rel_name(relid)),
            errdetail("The row breaks its partition bound or its partition_predicate, so no query would find it."),
            errhint("To move a row to another branch, delete and insert it. The table's owner can write outside the "
                    "bounds with braid.ignore_predicates."));
}

} // namespace braid::executor

BRAID_SQL_FUNCTION(braid_refuse_row) {
    const Oid relid = PG_GETARG_OID(0);
    if (get_rel_name(relid) == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("relation with OID %u does not exist", relid));
    braid::executor::refuse_row(relid);
}
