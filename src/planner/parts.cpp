#include "planner/parts.h"

#include "pg/compat_writes.h"
#include "pg/walk.h"
#include "query/build.h"

extern "C" {
#include <optimizer/optimizer.h>
#include <parser/parsetree.h>
#include <rewrite/rewriteManip.h>
}

namespace braid::planner {
namespace {

bool reads_only(const Node* condition, int index) {
    return !contain_volatile_functions(node_of(condition)) && !any_node(condition, [&](Node* node) {
        const Var* column = AS(Var, node);
        return IsA(node, SubLink) || IsA(node, CurrentOfExpr) ||
               (column != nullptr && (column->varno != index || column->varlevelsup != 0 || column->varattno <= 0));
    });
}

void collect_conditions(Node* condition, int index, List*& conditions) {
    if (condition != nullptr && is_andclause(condition)) {
        for (Node* term : each<Node>(castNode(BoolExpr, condition)->args))
            collect_conditions(term, index, conditions);
    } else if (condition != nullptr && reads_only(condition, index)) {
        conditions = lappend(conditions, deep_copy(condition));
    }
}

} // namespace

Query* with_outer_conditions(const Query* statement, int index) {
    RangeTblEntry* entry = rt_fetch(index, statement->rtable);
    // A row that fails the ON of a MERGE may still be inserted.
    const auto inserts = [](const MergeAction* action) { return action->commandType == CMD_INSERT; };
    if (vec_of<MergeAction>(statement->mergeActionList).any(inserts))
        return entry->subquery;
    // Below a join it may be the side that is null-extended.
    const bool is_listed = vec_of<Node>(statement->jointree->fromlist).any([&](const Node* item) {
        return IsA(item, RangeTblRef) && AS(RangeTblRef, item)->rtindex == index;
    });
    List* conditions = NIL;
    if (is_listed)
        collect_conditions(pg::where_or_merge_condition(statement), index, conditions);
    if (conditions == NIL)
        return entry->subquery;

    RangeTblEntry* inner = makeNode(RangeTblEntry);
    inner->rtekind = RTE_SUBQUERY;
    inner->subquery = entry->subquery;
    inner->security_barrier = entry->security_barrier;
    inner->relid = entry->relid;
    inner->eref = entry->eref;
    RangeTblRef* reference = makeNode(RangeTblRef);
    reference->rtindex = 1;
    ChangeVarNodes(node_of(conditions), index, 1, 0);

    Query* query = makeNode(Query);
    query->commandType = CMD_SELECT;
    query->rtable = list_of(inner);
    query->jointree = makeFromExpr(list_of(reference), node_of(make_ands_explicit(conditions)));
    for (TargetEntry* output : each<TargetEntry>(entry->subquery->targetList))
        if (!output->resjunk)
            query->targetList = lappend(query->targetList, makeTargetEntry(expr_of(makeVarFromTargetEntry(1, output)),
                                                                           output->resno, output->resname, false));
    return query;
}

void keep_separate(Query* rewritten) {
    if (rewritten->limitOffset == nullptr && rewritten->limitCount == nullptr)
        rewritten->limitOffset = node_of(bigint(0));
}

} // namespace braid::planner
