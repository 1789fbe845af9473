// Turns the keys that a plan has chosen to send into the conditions that a source reads.

#include "query/build.h"
#include "query/facts.h"
#include "query/subquery.h"
#include "rules/joins/key_filters.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

extern "C" {
#include <access/stratnum.h>
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

// The array of the distinct keys, cut off past the limit; then the lowest and the highest key.
Vec<Expr*> key_values(const Subquery* keys) {
    const Col key = keys->columns[0];
    const auto value_of = [&](SubLinkType type, Rel* rel) {
        return use_subquery(type, add_subquery({.rel = rel, .columns = {key}, .on_hub = true}));
    };
    Rel* present = filter(keys->rel, {is_not_null(var(key))});
    Rel* distinct = is_unique(present, Cols::only(key)) ? present : aggregate(present, {default_key(key)}, {});
    const bool has_repeats = distinct != present && !keys->only_gates;
    distinct = has_repeats ? share(distinct, Cols::only(key)) : distinct; // the range is then found among fewer rows
    Vec<Expr*> values{
        value_of(ARRAY_SUBLINK, sort(distinct, {}, nullptr, bigint(static_cast<int64>(keys->limit) + 1)))};

    Vec<Def> extremes;
    if (aggregate_call("min", var(key)) != nullptr) {
        define(extremes, aggregate_call("min", var(key)), "min");
        define(extremes, aggregate_call("max", var(key)), "max");
        Rel* row =
            share(best_aggregation(aggregate(has_repeats ? distinct : keys->rel, {}, extremes)), columns_of(extremes));
        return values + extremes.map([&](const Def& extreme) { return value_from(row, extreme.column); });
    }
    Key descending = default_key(key);
    descending.ordering = get_commutator(descending.ordering);
    for (const Key& order : {default_key(key), descending})
        values.push(value_of(EXPR_SUBLINK, sort(present, {order}, nullptr, bigint(1))));
    return values;
}

} // namespace

Expr* key_condition(const Expr* condition, Site site) {
    const SubPlan* use = AS(SubPlan, condition);
    Subquery* keys = subquery_at(use->plan_id);
    if (keys->values.empty())
        keys->values = key_values(keys);
    Expr* array = keys->values[0];
    Expr* are_many = operate(call(F_CARDINALITY, {array}), ">", bigint(static_cast<int64>(keys->limit)));
    if (Expr* are_long = is_too_long(array, site))
        are_many = any_of({are_many, are_long});
    const auto compared = [&](int strategy, Expr* value) {
        Comparison comparison = as_comparison(expr_of(use->testexpr));
        comparison.strategy = strategy;
        comparison.with_any = strategy == BTEqualStrategyNumber;
        comparison.right = value;
        return compare(comparison);
    };
    if (keys->only_gates && keys->rel->op != Op::shared) // two values are all that is worth fetching
        return all_of({compared(BTGreaterEqualStrategyNumber, keys->values[1]),
                       compared(BTLessEqualStrategyNumber, keys->values[2])});
    // Each value is worked out, and sent, only for the arm that is taken. The source's planner drops the other.
    Expr* in_range = all_of({compared(BTGreaterEqualStrategyNumber, choose(are_many, keys->values[1])),
                             compared(BTLessEqualStrategyNumber, choose(are_many, keys->values[2]))});
    if (refusal_of(in_range, site) != nullptr) // the source can tell these values apart, but not order them
        in_range = boolean(true);
    return choose(are_many, in_range, compared(BTEqualStrategyNumber, choose(make_notclause(are_many), array)));
}

Rel* with_key_conditions(Rel* fragment, Site site) {
    Rel* rel = map_inputs(fragment, [&](Rel* input) { return with_key_conditions(input, site); });
    if (rel->op != Op::filter)
        return rel;
    Vec<Expr*> conditions;
    for (Expr* condition : rel->conditions) {
        const Subquery* keys = keys_in(condition);
        if (keys == nullptr)
            conditions.push(condition);
        else if (!keys->only_gates)
            conditions.push(key_condition(condition, site));
    }
    return conditions == rel->conditions ? rel : filter(rel->input(), conditions);
}

} // namespace braid
