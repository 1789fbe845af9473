#include "stored/matching/barrier.h"

#include "query/expr.h"

extern "C" {
#include <access/transam.h>
#include <optimizer/clauses.h>
}

namespace braid::stored {
namespace {

bool is_discreet(const Expr* expr) {
    const Aggref* call = AS(Aggref, expr);
    if (call == nullptr)
        return IsA(expr, GroupingFunc) || (subqueries_in(expr).empty() && !contain_leaked_vars(node_of(expr)));
    return call->aggfnoid < FirstNormalObjectId && call->aggdirectargs == NIL &&
           (call->aggfilter == nullptr || is_discreet(call->aggfilter)) &&
           vec_of<TargetEntry>(call->args).all([](const TargetEntry* argument) { return is_discreet(argument->expr); });
}

bool is_discreet_down_to_barrier(const Rel* rel) {
    check_stack_depth();
    if (rel->op == Op::barrier)
        return true;
    bool holds = true;
    each_expression(rel, [&](const Expr* expr) { holds = holds && is_discreet(expr); });
    return holds && rel->inputs.all(is_discreet_down_to_barrier);
}

Rel* opened(Rel* rel) {
    return rel->op == Op::barrier ? rel->input() : map_inputs(rel, opened);
}

} // namespace

Rel* without_barrier(Rel* aggregate) {
    int barriers = 0;
    bool has_policy = false;
    each_rel(aggregate, [&](const Rel* part) {
        barriers += part->op == Op::barrier ? 1 : 0;
        has_policy |= part->op == Op::table && part->entry != nullptr && part->entry->securityQuals != NIL;
    });
    return barriers == 1 && !has_policy && is_discreet_down_to_barrier(aggregate) ? opened(aggregate) : nullptr;
}

} // namespace braid::stored
