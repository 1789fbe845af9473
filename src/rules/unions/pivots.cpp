#include "rules/unions/pivots.h"

#include "query/build.h"
#include "query/split.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

bool is_null_constant(const Expr* value) {
    return IsA(value, Const) && AS(Const, value)->constisnull;
}

// Adding 0.00 would change a sum's scale, and adding a float's zero the sign of -0.
bool is_neutral(const Aggref* call, const Expr* value) {
    return Vec<Oid>{F_SUM_INT2, F_SUM_INT4, F_SUM_INT8, F_SUM_NUMERIC}.contains(call->aggfnoid) &&
           equal(value, fold(cast(integer(0), type_of(value))));
}

} // namespace

// Those that can be merged skip NULL.
Pivot as_pivot(const Aggref* call) {
    if (!Split::can_merge(call) || list_length(call->args) != 1)
        return {};
    Expr* value = nth<TargetEntry>(call->args, 0)->expr;
    if (call->aggfilter != nullptr)
        return {with_argument(call, value, nullptr), call->aggfilter};
    const CaseExpr* cases = AS(CaseExpr, value);
    if (cases == nullptr || cases->arg != nullptr || list_length(cases->args) != 1)
        return {};
    const CaseWhen* when = nth<CaseWhen>(cases->args, 0);
    if (exprCollation(node_of(when->result)) != call->inputcollid)
        return {};
    Pivot pivot{with_argument(call, when->result, nullptr), when->expr};
    if (is_null_constant(cases->defresult))
        return pivot;
    if (!is_neutral(call, cases->defresult))
        return {};
    Expr* zero = fold(cast(integer(0), call->aggtype));
    Expr* null = expr_of(makeNullConst(call->aggtype, -1, InvalidOid));
    pivot.zeros = AS(Aggref, aggregate_call("max", choose(when->expr, null, zero)));
    return pivot;
}

const Aggref* with_argument(const Aggref* call, Expr* value, Expr* condition) {
    TargetEntry* argument = shallow_copy(nth<TargetEntry>(call->args, 0));
    argument->expr = value;
    Aggref* changed = shallow_copy(call);
    changed->args = list_of(argument);
    changed->aggfilter = condition;
    return changed;
}

} // namespace braid
