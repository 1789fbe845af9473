// Filters one side of a join at its sources by the keys of the other, which the hub fetches first.
//   before: customer c JOIN sales s ON s.customer_id = c.id WHERE c.email = '...'
//   after:  each branch of sales: WHERE customer_id = ANY ($1); the hub still joins
// Requires: rows without a match are of no use, so never the preserved side of an outer or anti join.
// As the join remains, the filter may let more through. When the keys turn out too many, their range is sent.

#include <algorithm>

#include "cost/rows.h"
#include "query/bounds.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/subquery.h"
#include "rules/branches.h"
#include "rules/joins/joins.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

extern "C" {
#include <access/stratnum.h>
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

// A source needs a microsecond or two for each key, just to plan.
constexpr double least_key_limit = 20000;
constexpr double most_keys = 500000;
constexpr double tolerated_underestimate = 10;

bool is_integer(const Expr* value) {
    return type_of(value) == INT2OID || type_of(value) == INT4OID || type_of(value) == INT8OID;
}

// Sums, differences and products of integers as numerics, which do not overflow; anything else as it is.
Expr* exact_value(Expr* value) {
    const OpExpr* call = AS(OpExpr, value);
    const Vec<Expr*> operands =
        call != nullptr && call->opno < FirstGenbkiObjectId ? vec_of<Expr>(call->args) : Vec<Expr*>();
    if (operands.size() != 2 || !operands.all(is_integer) || strstr("+ - *", get_opname(call->opno)) == nullptr)
        return value;
    return operate(cast(exact_value(operands[0]), NUMERICOID), get_opname(call->opno),
                   cast(exact_value(operands[1]), NUMERICOID));
}

// Keys are computed also for rows that the join may never see, so they must not fail. Null if this one may.
//   id + 1  becomes  CASE WHEN id::numeric + 1 is in the type's range THEN (id::numeric + 1)::int END
Expr* safe_key(Expr* value) {
    if (!may_fail(value))
        return value;
    Expr* exact = exact_value(value);
    if (may_fail(exact))
        return nullptr;
    const int64 highest = PG_INT64_MAX >> (64 - 8 * get_typlen(type_of(value)));
    return choose(all_of({operate(exact, ">=", bigint(-highest - 1)), operate(exact, "<=", bigint(highest))}),
                  cast(exact, type_of(value)));
}

// `equality.left` is over the target, and `equality.right` over the source.
Expr* key_filter(Rel* source, const Rel* target, Comparison equality, bool only_gates) {
    equality.right = safe_key(equality.right);
    if (equality.right == nullptr || !can_send(type_of(equality.right)) || may_fail(equality.left))
        return nullptr;
    Col key = as_column(equality.right);
    if (key == 0) {
        key = new_column_for(equality.right, "key");
        source = project(source, {{key, equality.right}});
    }
    // A key costs more than a row, so it is quicker to fetch a table than to send keys for half of it.
    const double worth_sending = std::clamp(rows_of(target) / 2, least_key_limit / 4, least_key_limit);
    const double limit = Min(Max(groups_in(source, Cols::only(key)) * tolerated_underestimate, worth_sending),
                             Min(most_keys, most_values_sent(target)));
    Param* element = makeNode(Param);
    *element = {{T_Param}, PARAM_SUBLINK, 1, type_of(key).type, type_of(key).typmod, type_of(key).collation, -1};
    equality.right = expr_of(element);
    Expr* test = compare(equality);
    if (test == nullptr || !OidIsValid(default_key(key).ordering) || equality.collation != type_of(key).collation)
        return nullptr;
    const int id = add_subquery(
        {.rel = source, .columns = {key}, .on_hub = true, .is_keys = true, .only_gates = only_gates, .limit = limit});
    return use_subquery(ANY_SUBLINK, id, test);
}

bool reaches_a_source(const Rel* rel, const Expr* condition) {
    return shape_of(rel).subqueries.meets(subqueries_in(condition)) &&
           (is_remote(rel) || rel->inputs.any([&](const Rel* input) { return reaches_a_source(input, condition); }));
}

int count_remote(const Rel* rel) {
    int count = is_remote(rel) ? 1 : 0;
    for (const Rel* input : count == 0 ? rel->inputs : Vec<Rel*>())
        count += count_remote(input);
    return count;
}

// Null unless a source gets the condition, and every remote statement stays one.
Rel* restricted_at_sources(Rel* target, Expr* condition) {
    Rel* result = condition != nullptr ? restricted(target, {condition}) : nullptr;
    const auto splits = [&](const Rel* part) {
        return part->op == Op::filter && shape_of(part).subqueries.meets(subqueries_in(condition)) &&
               is_remote(part->input()) && !is_remote(part);
    };
    return result != nullptr && reaches_a_source(result, condition) && !any_rel(result, splits) &&
                   count_remote(result) == count_remote(target)
               ? result
               : nullptr;
}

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

Rel* send_keys(Rel* source, Rel* target, const Vec<Expr*>& equalities) {
    Rel* result = target;
    for (const Expr* condition : is_enabled(Rule::send_keys) ? equalities : Vec<Expr*>()) {
        const Comparison equality = as_comparison(condition, outputs(target));
        if (!equality.is_equality() || is_volatile(condition) || !subqueries_in(condition).empty() ||
            columns_in(equality.right).empty() || !columns_in(equality.right).within(outputs(source)) ||
            !columns_in(equality.left).within(outputs(target)))
            continue;
        if (Rel* narrowed = restricted_at_sources(result, key_filter(source, target, equality, false)))
            result = narrowed;
    }
    return result != target ? made_by(Rule::send_keys, result) : nullptr;
}

Rel* gated_by_keys(const JoinPair& pair, Rel* source) {
    // Finding the range costs a round trip, which a small table or an unfiltered one does not repay.
    constexpr double least_rows = 10000;
    const bool drops_unmatched = pair.other.kind == JoinKind::inner || pair.other.kind == JoinKind::semi;
    if (!drops_unmatched || !is_enabled(Rule::gate_branches) || !stands_alone(source) || shape_of(source).is_volatile ||
        rows_of(pair.target) < least_rows)
        return pair.target;
    Rel* target = pair.target;
    for (const Expr* condition : pair.matching()) {
        const Comparison equality = as_comparison(condition, outputs(target));
        const Col column = equality.is_equality() ? as_column(equality.left) : 0;
        const Col key = column != 0 ? as_column(equality.right) : 0;
        if (!outputs(source).has(key) ||
            !branches_of(target).any([&](const Rel* branch) { return has_bound(branch, column); }))
            continue;
        const Spread spread = spread_of(source, key);
        if (source->op != Op::shared && spread.domain * 1.5 > spread.population)
            continue;
        if (Rel* gated = restricted_at_sources(target, key_filter(source, target, equality, true));
            gated != nullptr && gated->op == target->op)
            target = gated;
    }
    return target;
}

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

} // namespace braid
