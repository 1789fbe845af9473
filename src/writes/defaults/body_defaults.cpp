#include "writes/defaults/body_defaults.h"

#include "catalog/system_scan.h"
#include "pg/memory_scope.h"
#include "pg/walk.h"

extern "C" {
#include <access/stratnum.h>
#include <access/transam.h>
#include <access/xact.h>
#include <catalog/indexing.h>
#include <catalog/pg_proc.h>
#include <catalog/pg_rewrite.h>
#include <parser/parsetree.h>
#include <utils/fmgroids.h>
#include <utils/inval.h>
}

namespace braid::writes {
namespace {

struct BodyColumn {
    Oid catalog;
    Oid oid_index;
    int number;
};

constexpr BodyColumn body_columns[] = {{ProcedureRelationId, ProcedureOidIndexId, Anum_pg_proc_prosqlbody},
                                       {RewriteRelationId, RewriteOidIndexId, Anum_pg_rewrite_ev_action}};

const RangeTblEntry* target_of(const Query* write) {
    return rt_fetch(write->resultRelation, write->rtable);
}

// The places where DEFAULT becomes a null. From a single row of VALUES the rewriter drops the column instead, and in an
// UPDATE of a view DEFAULT does mean NULL.
Vec<void**> values_of(const Query* write) {
    Vec<void**> places;
    if (write->commandType == CMD_UPDATE && target_of(write)->relkind != RELKIND_VIEW)
        for (TargetEntry* target : each<TargetEntry>(write->targetList))
            places.push(reinterpret_cast<void**>(&target->expr));
    if (write->commandType != CMD_INSERT)
        return places;
    for (const RangeTblEntry* entry : each<RangeTblEntry>(write->rtable))
        for (const List* row : each<List>(entry->values_lists))
            for (int index = 0; index < list_length(row); ++index)
                places.push(&lfirst(list_nth_cell(row, index)));
    return places;
}

// A body is a statement, or lists of them.
void add_writes_with_default(Node* body, Vec<Query*>& writes) {
    for (Node* part : each<Node>(AS(List, body)))
        add_writes_with_default(part, writes);
    Query* query = AS(Query, body);
    if (query == nullptr)
        return;
    for (const CommonTableExpr* cte : each<CommonTableExpr>(query->cteList))
        add_writes_with_default(cte->ctequery, writes);
    if (values_of(query).any([](void** value) { return IsA(*value, SetToDefault); }))
        writes.push(query);
}

// A column of NEW or OLD may become a null constant too.
void mark(Query* write) {
    write->groupDistinct = true;
    for (void** place : values_of(write)) {
        Node* value = node_of(*place);
        const Node* plain = strip_implicit_coercions(value);
        if (IsA(plain, Const) || IsA(plain, Var))
            *place = makeRelabelType(expr_of(value), exprType(value), exprTypmod(value), exprCollation(value),
                                     COERCE_IMPLICIT_CAST);
    }
}

// Calls visit(column, row, body, writes) for each of the users' bodies that has writes with DEFAULT.
template <typename Visit> void each_body_with_default(Oid object, Visit visit) {
    const bool is_one = OidIsValid(object);
    for (const BodyColumn& column : body_columns) {
        ScanKeyData key;
        ScanKeyInit(&key, 1, is_one ? BTEqualStrategyNumber : BTGreaterEqualStrategyNumber, is_one ? F_OIDEQ : F_OIDGE,
                    ObjectIdGetDatum(is_one ? object : FirstNormalObjectId));
        Relation catalog = table_open(column.catalog, AccessShareLock);
        SysScanDesc scan = systable_beginscan(catalog, column.oid_index, true, nullptr, 1, &key);
        while (HeapTuple row = systable_getnext(scan)) {
            const bool is_view = column.catalog == RewriteRelationId &&
                                 catalog::form_of<FormData_pg_rewrite>(row).ev_type - '0' == CMD_SELECT;
            bool is_null = false;
            const Datum stored = heap_getattr(row, column.number, RelationGetDescr(catalog), &is_null);
            if (is_null || is_view)
                continue;
            pg::with_own_memory([&] {
                Node* body = node_of(stringToNode(TextDatumGetCString(stored)));
                Vec<Query*> writes;
                add_writes_with_default(body, writes);
                if (!writes.empty())
                    visit(column, row, body, writes);
            });
        }
        systable_endscan(scan);
        table_close(catalog, AccessShareLock);
    }
}

void store_body(const BodyColumn& column, HeapTuple row, const Node* body) {
    Relation catalog = table_open(column.catalog, RowExclusiveLock);
    int number = column.number;
    Datum text = CStringGetTextDatum(nodeToString(body));
    bool is_null = false;
    HeapTuple changed = heap_modify_tuple_by_cols(row, RelationGetDescr(catalog), 1, &number, &text, &is_null);
    CatalogTupleUpdate(catalog, &row->t_self, changed);
    if (column.catalog == RewriteRelationId)
        CacheInvalidateRelcacheByRelid(catalog::form_of<FormData_pg_rewrite>(row).ev_class);
    table_close(catalog, RowExclusiveLock);
}

} // namespace

void mark_defaults_in_bodies(Oid object) {
    each_body_with_default(object, [](const BodyColumn& column, HeapTuple row, Node* body, const Vec<Query*>& writes) {
        if (writes.all(is_marked_body))
            return;
        for (Query* write : writes)
            mark(write);
        store_body(column, row, body);
    });
    CommandCounterIncrement();
}

bool has_default_in_body(Oid relid, Bodies which) {
    bool found = false;
    each_body_with_default(InvalidOid, [&](const BodyColumn&, HeapTuple, Node*, const Vec<Query*>& writes) {
        found |= writes.any([&](const Query* write) {
            const bool may_reach = target_of(write)->relid == relid || target_of(write)->relkind == RELKIND_VIEW;
            return may_reach && (which == Bodies::all || !is_marked_body(write));
        });
    });
    return found;
}

} // namespace braid::writes
