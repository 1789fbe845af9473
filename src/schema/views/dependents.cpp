#include "schema/views/dependents.h"

#include "catalog/system_scan.h"
#include "pg/nodes.h"

extern "C" {
#include <access/xact.h>
#include <catalog/dependency.h>
#include <catalog/indexing.h>
#include <catalog/pg_depend.h>
#include <catalog/pg_rewrite.h>
#include <rewrite/rewriteHandler.h>
#include <rewrite/rewriteSupport.h>
#include <utils/fmgroids.h>
}

namespace braid::schema {
namespace {

// Calls visit(const ObjectAddress& dependent, HeapTuple, Relation).
template <typename Visit> void scan_dependents(Oid relid, AttrNumber column, LOCKMODE mode, Visit visit) {
    ScanKeyData keys[3];
    ScanKeyInit(&keys[0], Anum_pg_depend_refclassid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(RelationRelationId));
    ScanKeyInit(&keys[1], Anum_pg_depend_refobjid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(relid));
    ScanKeyInit(&keys[2], Anum_pg_depend_refobjsubid, BTEqualStrategyNumber, F_INT4EQ, Int32GetDatum(column));
    Relation table = table_open(DependRelationId, mode);
    SysScanDesc scan = systable_beginscan(table, DependReferenceIndexId, true, nullptr, column == 0 ? 2 : 3, keys);
    while (HeapTuple tuple = systable_getnext(scan)) {
        const auto& dependency = catalog::form_of<FormData_pg_depend>(tuple);
        if (dependency.deptype == DEPENDENCY_NORMAL)
            visit(ObjectAddress{dependency.classid, dependency.objid, dependency.objsubid}, tuple, table);
    }
    systable_endscan(scan);
    table_close(table, mode);
}

} // namespace

Vec<ObjectAddress> dependents_of(Oid relid, AttrNumber column) {
    Vec<ObjectAddress> dependents;
    scan_dependents(relid, column, AccessShareLock,
                    [&](const ObjectAddress& dependent, HeapTuple, Relation) { dependents.push(dependent); });
    return dependents;
}

Oid view_defined_by(const ObjectAddress& object) {
    if (object.classId != RewriteRelationId)
        return InvalidOid;
    Relation rules = table_open(RewriteRelationId, AccessShareLock);
    HeapTuple tuple = get_catalog_object_by_oid(rules, Anum_pg_rewrite_oid, object.objectId);
    table_close(rules, AccessShareLock);
    if (tuple == nullptr)
        return InvalidOid;
    const auto& rule = catalog::form_of<FormData_pg_rewrite>(tuple);
    const bool is_query = same_text(NameStr(rule.rulename), ViewSelectRuleName);
    return is_query && get_rel_relkind(rule.ev_class) == RELKIND_VIEW ? rule.ev_class : InvalidOid;
}

Vec<Oid> views_above(Oid relid) {
    Vec<Oid> found{relid};
    for (int next = 0; next < found.size(); ++next)
        for (const ObjectAddress& dependent : dependents_of(found[next], 0))
            if (const Oid view = view_defined_by(dependent); OidIsValid(view))
                found.push_unique(view);
    found.erase(0);
    return found;
}

void forget_dependency(Oid view, Oid relid, AttrNumber column) {
    const Oid rule = get_rewrite_oid(view, ViewSelectRuleName, false);
    scan_dependents(relid, column, RowExclusiveLock,
                    [&](const ObjectAddress& dependent, HeapTuple row, Relation table) {
                        if (dependent.classId == RewriteRelationId && dependent.objectId == rule)
                            CatalogTupleDelete(table, &row->t_self);
                    });
    CommandCounterIncrement();
}

Query* query_of_view(Oid view) {
    Relation relation = table_open(view, AccessShareLock);
    Query* query = deep_copy(get_view_query(relation));
    table_close(relation, NoLock);
    return query;
}

} // namespace braid::schema
