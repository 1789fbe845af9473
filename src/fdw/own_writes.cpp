#include "fdw/own_writes.h"

#include "catalog/tables.h"
#include "pg/walk.h"

extern "C" {
#include <catalog/pg_inherits.h>
#include <parser/parsetree.h>
}

namespace braid::fdw {
namespace {

Oid target_of(const Query* query) {
    return query->resultRelation == 0 ? InvalidOid : rt_fetch(query->resultRelation, query->rtable)->relid;
}

// PostgreSQL may have planned it already.
bool returns_subquery(const Query* write) {
    return any_node(write->returningList, [](Node* node) {
        return IsA(node, SubLink) || IsA(node, SubPlan) || IsA(node, AlternativeSubPlan) ||
               (IsA(node, Param) && AS(Param, node)->paramkind == PARAM_EXEC);
    });
}

// What has no index may be a view of the target, and gains little by lookups anyway.
bool may_change(Oid target, Oid relid) {
    const catalog::RemoteTable* read = catalog::remote_table(relid);
    const bool may_be_view = catalog::remote_indexes(relid).empty();
    const List* family = find_all_inheritors(target, NoLock, nullptr);
    for (int index = 0; index < list_length(family); ++index) {
        if (!catalog::is_braid_table(list_nth_oid(family, index)))
            continue;
        const catalog::RemoteTable* written = catalog::remote_table(list_nth_oid(family, index));
        if (written->server == read->server && (may_be_view || same_text(written->table_name, read->table_name)))
            return true;
    }
    return false;
}

} // namespace

bool may_be_overtaken(const PlannerInfo* root, Oid relid) {
    // A write takes in all its rows before it changes one, so it does not overtake the scans that only feed it.
    Oid fed = target_of(root->parse);
    for (; root->parent_root != nullptr; root = root->parent_root)
        fed = OidIsValid(fed) ? fed : target_of(root->parent_root->parse);
    const Query* statement = root->parse;
    const Vec<const Query*> ctes =
        vec_of<CommonTableExpr>(statement->hasModifyingCTE ? statement->cteList : NIL)
            .map([](const CommonTableExpr* cte) -> const Query* { return AS(Query, cte->ctequery); });
    const bool shares_reads = ctes.any([](const Query* cte) { return cte->commandType == CMD_SELECT; });
    return (ctes + Vec{statement}).any([&](const Query* write) {
        const Oid target = target_of(write);
        if (!OidIsValid(target))
            return false;
        if (target != fed || returns_subquery(write) || (write == statement && shares_reads))
            return may_change(target, relid);
        fed = InvalidOid; // a second write to the same table does count
        return false;
    });
}

} // namespace braid::fdw
