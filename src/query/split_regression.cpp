// Splits corr, the covariances and the regr_ aggregates. PostgreSQL computes all of them from six numbers, and has a
// function that merges two sets of those.

#include "query/build.h"
#include "query/own_functions.h"
#include "query/split.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

// InvalidOid for any other aggregate.
Oid final_function_of(const Aggref* call) {
    constexpr std::pair<Oid, Oid> final_functions[] = {
        {F_CORR, F_FLOAT8_CORR},
        {F_COVAR_POP, F_FLOAT8_COVAR_POP},
        {F_COVAR_SAMP, F_FLOAT8_COVAR_SAMP},
        {F_REGR_AVGX, F_FLOAT8_REGR_AVGX},
        {F_REGR_AVGY, F_FLOAT8_REGR_AVGY},
        {F_REGR_INTERCEPT, F_FLOAT8_REGR_INTERCEPT},
        {F_REGR_R2, F_FLOAT8_REGR_R2},
        {F_REGR_SLOPE, F_FLOAT8_REGR_SLOPE},
        {F_REGR_SXX, F_FLOAT8_REGR_SXX},
        {F_REGR_SXY, F_FLOAT8_REGR_SXY},
        {F_REGR_SYY, F_FLOAT8_REGR_SYY},
    };
    for (const auto& [aggregate, function] : final_functions)
        if (call->aggfnoid == aggregate)
            return function;
    return InvalidOid;
}

// Another aggregate of the same pairs.
Expr* of_same_pairs(const Aggref* call, Oid function) {
    Aggref* other = shallow_copy(call);
    other->aggfnoid = function;
    other->aggtype = get_func_rettype(function);
    return expr_of(other);
}

} // namespace

bool Split::is_regression(const Aggref* call) {
    const bool is_listed = call->aggfnoid == F_REGR_COUNT || OidIsValid(final_function_of(call));
    return is_listed && call->aggdistinct == NIL && call->aggorder == NIL && !is_volatile(expr_of(call)) &&
           has_own_function("combine_paired_moments", {FLOAT8ARRAYOID});
}

Expr* Split::merged_paired_moments(const Aggref* original, const Magnitude& y, const Magnitude& x) {
    Aggref* call = shallow_copy(original);
    call->args = list_of(makeTargetEntry(y.value, 1, nullptr, false), makeTargetEntry(x.value, 2, nullptr, false));
    const auto partial = [&](Expr* simple) {
        Expr* column = var(define(partials, simple, get_func_name(castNode(Aggref, simple)->aggfnoid)));
        return coalesce(cast(column, FLOAT8OID), cast(integer(0), FLOAT8OID));
    };
    const auto sum_where_paired = [&](Expr* value, Expr* other) {
        return partial(aggregate_call("sum", choose(is_not_null(other), cast(value, FLOAT8OID)), call->aggfilter));
    };
    Expr* moments =
        array_of({partial(of_same_pairs(call, F_REGR_COUNT)), x.scaled_up(sum_where_paired(x.value, y.value)),
                  x.scaled_up(x.scaled_up(partial(of_same_pairs(call, F_REGR_SXX)))),
                  y.scaled_up(sum_where_paired(y.value, x.value)),
                  y.scaled_up(y.scaled_up(partial(of_same_pairs(call, F_REGR_SYY)))),
                  x.scaled_up(y.scaled_up(partial(of_same_pairs(call, F_REGR_SXY))))});
    const Oid combine = own_function("combine_paired_moments", {FLOAT8ARRAYOID});
    return var(define(merges, aggregate_call(combine, FLOAT8ARRAYOID, moments), "moments"));
}

Expr* Split::merged_regression(const Aggref* call) {
    if (call->aggfnoid == F_REGR_COUNT) {
        Expr* count = var(define(partials, expr_of(call), "regr_count"));
        return coalesce(cast(var(define(merges, aggregate_call("sum", count), "sum")), INT8OID), bigint(0));
    }
    Expr* total = nullptr;
    for (const Magnitude& y : magnitudes(nth<TargetEntry>(call->args, 0)->expr)) {
        for (const Magnitude& x : magnitudes(nth<TargetEntry>(call->args, 1)->expr)) {
            Expr* moments = merged_paired_moments(call, y, x);
            total = total == nullptr ? moments : braid::call(F_FLOAT8_REGR_COMBINE, {total, moments});
        }
    }
    return braid::call(final_function_of(call), {total});
}

} // namespace braid
