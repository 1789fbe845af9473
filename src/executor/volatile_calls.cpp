#include "executor/volatile_calls.h"

#include "pg/compat_writes.h"
#include "pg/walk.h"

extern "C" {
#include <access/transam.h>
#include <catalog/pg_proc_d.h>
}

namespace braid::executor {
namespace {

bool node_may_see_changes(const PlanState* node) {
    const Plan* plan = node->plan;
    const bool is_join = IsA(plan, NestLoop) || IsA(plan, HashJoin) || IsA(plan, MergeJoin);
    return may_see_changes(plan->targetlist) || may_see_changes(plan->qual) ||
           (is_join && may_see_changes(reinterpret_cast<const Join*>(plan)->joinqual)) ||
           (IsA(plan, FunctionScan) && may_see_changes(AS(FunctionScan, plan)->functions)) ||
           (IsA(plan, ValuesScan) && may_see_changes(AS(ValuesScan, plan)->values_lists));
}

} // namespace

bool may_see_changes(const void* exprs) {
    return any_node(exprs, [](Node* node) {
        return check_functions_in_node(
            node,
            [](Oid function, void*) {
                return function >= FirstNormalObjectId && func_volatile(function) == PROVOLATILE_VOLATILE;
            },
            nullptr);
    });
}

bool plan_may_see_changes(PlanState* root) {
    return pg::any_plan_node(root, node_may_see_changes);
}

} // namespace braid::executor
