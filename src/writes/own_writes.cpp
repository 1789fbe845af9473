#include "writes/own_writes.h"

#include "catalog/tables.h"
#include "executor/writes.h"
#include "pg/walk.h"
#include "remote/writes.h"

extern "C" {
#include <catalog/pg_inherits.h>
#include <parser/parsetree.h>
}

namespace braid::writes {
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

// A trigger or a foreign key at the source may change any table there. Where the source can show a lookup the rows as
// they were, it is only quicker to fetch the written table ahead.
bool may_change(Oid target, Oid relid) {
    const Oid server = catalog::remote_table(relid)->server;
    const List* family = find_all_inheritors(target, NoLock, nullptr);
    for (int index = 0; index < list_length(family); ++index) {
        const Oid written = list_nth_oid(family, index);
        if (!catalog::is_braid_table(written) || catalog::remote_table(written)->server != server)
            continue;
        if (remote::shows_later_writes(server) || executor::may_change(written, relid))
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

} // namespace braid::writes
