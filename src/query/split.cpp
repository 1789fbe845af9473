#include "query/split.h"

#include "query/build.h"
#include "query/own_functions.h"

extern "C" {
#include <access/transam.h>
#include <catalog/pg_aggregate_d.h>
#include <utils/fmgroids.h>
#include <utils/syscache.h>
}

namespace braid {
namespace {

enum class AggregateKind { other, count, sum, average, variance, extreme, parity };

Text name_of(const Aggref* call) {
    return call->aggfnoid < FirstGenbkiObjectId ? get_func_name(call->aggfnoid) : "";
}

// An aggregate with a sort operator, such as min(citext), declares that it yields the first value in that order.
bool is_added_extreme(const Aggref* call) {
    if (call->aggfnoid < FirstNormalObjectId || list_length(call->aggargtypes) != 1)
        return false;
    return OidIsValid(order_of_extreme(call)) && linitial_oid(call->aggargtypes) == call->aggtype;
}

AggregateKind family_of(const Aggref* call) {
    if (is_added_extreme(call))
        return AggregateKind::extreme;
    constexpr std::pair<Text, AggregateKind> families[] = {
        {"count", AggregateKind::count},          {"sum", AggregateKind::sum},
        {"avg", AggregateKind::average},          {"min", AggregateKind::extreme},
        {"max", AggregateKind::extreme},          {"bool_and", AggregateKind::extreme},
        {"bool_or", AggregateKind::extreme},      {"every", AggregateKind::extreme},
        {"bit_and", AggregateKind::extreme},      {"bit_or", AggregateKind::extreme},
        {"any_value", AggregateKind::extreme},    {"bit_xor", AggregateKind::parity},
        {"variance", AggregateKind::variance},    {"var_samp", AggregateKind::variance},
        {"var_pop", AggregateKind::variance},     {"stddev", AggregateKind::variance},
        {"stddev_samp", AggregateKind::variance}, {"stddev_pop", AggregateKind::variance},
    };
    const Text name = name_of(call);
    for (const auto& [known, family] : families)
        if (same_text(name, known))
            return family;
    return AggregateKind::other;
}

Expr* argument_of(const Aggref* call) {
    return call->args == NIL ? nullptr : nth<TargetEntry>(call->args, 0)->expr;
}

bool is_exact_number(Oid type) {
    return type == INT2OID || type == INT4OID || type == INT8OID || type == NUMERICOID;
}

// Its square may have more decimal places than a numeric can hold.
bool may_be_too_long_to_square(const Expr* value) {
    return getBaseType(type_of(value)) == NUMERICOID && exprTypmod(node_of(value)) < 0;
}

// A domain has no aggregates of its own.
Expr* of_base_type(Expr* value) {
    const Oid base = value != nullptr ? getBaseType(type_of(value)) : InvalidOid;
    return value == nullptr || base == type_of(value) ? value : cast(value, base);
}

Expr* sum_of(Expr* value, Oid result_type, Expr* condition, Vec<Def>& defs) {
    return cast(var(define(defs, aggregate_call("sum", value, condition), "sum")), result_type);
}

// sqrt keeps its argument's decimal places, unless that leaves it too few digits. Then it must be rounded again, from
// enough places that rounding twice cannot show.
Expr* root_at_same_scale(Expr* value) {
    constexpr int fewest_places_kept = 40;
    Expr* scale = coalesce(call(F_SCALE, {value}), integer(0));
    Expr* padding = operate(operate(scale, "*", integer(2)), "+", integer(fewest_places_kept));
    Expr* places = choose(operate(scale, "<", integer(fewest_places_kept)), padding, scale);
    return call(F_ROUND_NUMERIC_INT4, {call(F_SQRT_NUMERIC, {call(F_ROUND_NUMERIC_INT4, {value, places})}), scale});
}

// The same steps and scales as PostgreSQL's own final function, so that the last digit agrees.
Expr* exact_variance(Text name, Expr* count, Expr* sum, Expr* squares) {
    const bool is_population = strstr(name, "_pop") != nullptr;
    Expr* n = cast(count, NUMERICOID);
    Expr* numerator = operate(operate(n, "*", squares), "-", operate(sum, "*", sum));
    Expr* result = operate(numerator, "/", operate(n, "*", is_population ? n : operate(n, "-", integer(1))));
    if (strstr(name, "stddev") != nullptr)
        result = root_at_same_scale(result);
    return choose(operate(count, ">", integer(is_population ? 0 : 1)),
                  choose(operate(numerator, "<=", integer(0)), cast(integer(0), NUMERICOID), result));
}

} // namespace

Oid order_of_extreme(const Aggref* call) {
    return GetSysCacheOid1(AGGFNOID, Anum_pg_aggregate_aggsortop, ObjectIdGetDatum(call->aggfnoid));
}

bool Split::can_merge(const Aggref* call) {
    const AggregateKind family = family_of(call);
    if (family == AggregateKind::variance && may_be_too_long_to_square(argument_of(call)) &&
        !has_own_function("squarable", {NUMERICOID}))
        return false;
    return family != AggregateKind::other && call->aggdistinct == NIL && call->aggorder == NIL &&
           !is_volatile(expr_of(call));
}

bool Split::can_merge_added_rows(const Aggref* call) {
    const Expr* value = argument_of(call);
    return family_of(call) != AggregateKind::variance || is_exact_number(getBaseType(type_of(value))) ||
           is_null_without(value, columns_in(value));
}

bool Split::ignores_duplicates(const Aggref* call) {
    return (call->aggdistinct != NIL || family_of(call) == AggregateKind::extreme) && !is_volatile(expr_of(call));
}

Col Split::row_count() {
    return define(partials, aggregate_call("count", nullptr), "count");
}

// How many rows each row after the partial step stands for.
Expr* Split::weight() {
    return count_may_be_null_ ? coalesce(var(row_count()), bigint(1)) : var(row_count());
}

// A row that an outer join adds has no partial result, but coalesce(x, 1) still gives it a share.
Expr* Split::partial_of(const Aggref* simple) {
    Expr* partial = var(define(partials, expr_of(simple), name_of(simple)));
    if (!count_may_be_null_)
        return partial;
    Expr* value = argument_of(simple);
    Expr* share = family_of(simple) != AggregateKind::count ? cast(value, simple->aggtype)
                  : value == nullptr                        ? bigint(1)
                                                            : choose(is_not_null(value), bigint(1));
    share = simple->aggfilter != nullptr ? choose(simple->aggfilter, share) : share;
    share = fold(substitute(share, columns_in(share).list().map([](Col column) {
        return Def{column, null_of(column)};
    })));
    const Const* constant = AS(Const, share);
    return constant != nullptr && constant->constisnull ? partial
                                                        : choose(is_not_null(var(row_count())), partial, share);
}

// The total of a count or a sum.
Expr* Split::total_of(Expr* simple, bool is_weighted) {
    const auto* call = castNode(Aggref, simple);
    const bool is_count = family_of(call) == AggregateKind::count;
    Expr* total = nullptr;
    if (!is_weighted) {
        total = sum_of(partial_of(call), call->aggtype, merge_condition_, merges);
    } else {
        Expr* weight = this->weight();
        Expr* value = argument_of(call);
        Vec<Expr*> conditions;
        if (call->aggfilter != nullptr)
            conditions.push(call->aggfilter);
        if (is_count && value != nullptr)
            conditions.push(is_not_null(value));
        if (!is_count)
            weight = operate(is_exact_number(type_of(value)) ? cast(value, NUMERICOID) : value, "*", weight);
        total = sum_of(weight, call->aggtype, conditions.empty() ? nullptr : all_of(conditions), merges);
    }
    return is_count ? coalesce(total, bigint(0)) : total;
}

Vec<Magnitude> Split::magnitudes(Expr* value) const {
    return splits_magnitudes ? magnitudes_of(value) : Vec<Magnitude>{{value}};
}

Expr* Split::merged_sum(Expr* value, Expr* filter) {
    Expr* total = nullptr;
    for (const Magnitude& magnitude : magnitudes(value)) {
        Expr* sum = magnitude.scaled_up(total_of(aggregate_call("sum", magnitude.value, filter), false));
        total = total == nullptr ? sum : coalesce(operate(total, "+", sum), coalesce(total, sum));
    }
    return total;
}

// Sums of squares would cancel catastrophically, so each part gives its spread around its own mean.
Expr* Split::merged_moments(const Magnitude& magnitude, Expr* filter) {
    const auto partial = [&](Text function) {
        Expr* simple = aggregate_call(function, magnitude.value, filter);
        return coalesce(cast(var(define(partials, simple, function)), FLOAT8OID), cast(integer(0), FLOAT8OID));
    };
    Expr* count = partial("count");
    Expr* spread = magnitude.scaled_up(magnitude.scaled_up(operate(partial("var_pop"), "*", count)));
    Expr* moments = array_of({count, magnitude.scaled_up(partial("sum")), spread});
    const Oid combine = own_function("combine_moments", {FLOAT8ARRAYOID});
    return var(define(merges, aggregate_call(combine, FLOAT8ARRAYOID, moments, merge_condition_), "moments"));
}

Expr* Split::float_variance(const Aggref* original, Text name) {
    Expr* total = nullptr;
    for (const Magnitude& magnitude : magnitudes(cast(argument_of(original), FLOAT8OID))) {
        Expr* moments = merged_moments(magnitude, original->aggfilter);
        total = total == nullptr ? moments : call(F_FLOAT8_COMBINE, {total, moments});
    }
    const bool is_population = strstr(name, "_pop") != nullptr;
    if (strstr(name, "stddev") != nullptr)
        return call(is_population ? F_FLOAT8_STDDEV_POP : F_FLOAT8_STDDEV_SAMP, {total});
    return call(is_population ? F_FLOAT8_VAR_POP : F_FLOAT8_VAR_SAMP, {total});
}

Expr* Split::compose(const Aggref* call, bool is_weighted) {
    Expr* value = of_base_type(argument_of(call));
    const auto total = [&](Text name, Expr* argument) {
        if (!is_weighted && same_text(name, "sum"))
            return merged_sum(argument, call->aggfilter);
        return total_of(aggregate_call(name, argument, call->aggfilter), is_weighted);
    };
    switch (family_of(call)) {
    case AggregateKind::count:
        return total("count", argument_of(call));
    case AggregateKind::sum:
        return total("sum", value);
    case AggregateKind::average: {
        Expr* count = total("count", value);
        if (is_exact_number(type_of(value)))
            return operate(cast(total("sum", value), NUMERICOID), "/", cast(count, NUMERICOID));
        return operate(total("sum", cast(value, call->aggtype)), "/", cast(count, FLOAT8OID));
    }
    case AggregateKind::variance: {
        if (!is_exact_number(type_of(value)))
            return float_variance(call, name_of(call));
        Expr* wide = cast(value, type_of(value) == INT2OID || type_of(value) == INT4OID ? INT8OID : NUMERICOID);
        Expr* squares = total("sum", operate(wide, "*", wide));
        Expr* sum = cast(total("sum", value), NUMERICOID);
        if (may_be_too_long_to_square(argument_of(call)))
            sum = braid::call(own_function("squarable", {NUMERICOID}), {sum});
        return exact_variance(name_of(call), total("count", value), sum, squares);
    }
    default:
        Expr* partial = partial_of(call);
        Expr* merge = aggregate_call(call->aggfnoid, call->aggtype, partial, merge_condition_);
        return var(define(merges, merge, name_of(call)));
    }
}

Expr* Split::merged(const Aggref* call, Expr* condition) {
    merge_condition_ = condition;
    Expr* result = compose(call, false);
    merge_condition_ = nullptr;
    return result;
}

Expr* Split::of_only_part(Expr* result) const {
    return substitute(result, merges.map([](const Def& merge) {
        return Def{merge.column, cast(argument_of(castNode(Aggref, merge.value)), type_of(merge.value))};
    }));
}

Expr* Split::weighted(const Aggref* call) {
    if (ignores_duplicates(call))
        return var(define(merges, expr_of(call), name_of(call)));
    if (!can_merge(call) || family_of(call) == AggregateKind::parity)
        return nullptr;
    const Oid type = call->args == NIL ? InvalidOid : getBaseType(type_of(argument_of(call)));
    const bool multiplies = is_exact_number(type) || (type == FLOAT8OID && family_of(call) != AggregateKind::variance);
    return family_of(call) == AggregateKind::count || multiplies ? compose(call, true) : nullptr;
}

} // namespace braid
