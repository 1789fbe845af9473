#include "rules/joins/key_filters.h"

#include <algorithm>

#include "cost/constants.h"
#include "cost/rows.h"
#include "dialects/dialect.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/subquery.h"
#include "writer/writer.h"

extern "C" {
#include <access/transam.h>
}

namespace braid {
namespace {

bool is_integer_arithmetic(const OpExpr* call) {
    if (call == nullptr || call->opno >= FirstGenbkiObjectId || list_length(call->args) != 2)
        return false;
    const auto is_integer = [](const Expr* value) {
        return dialects::family_of(type_of(value)) == dialects::Family::integer;
    };
    return vec_of<Expr>(call->args).all(is_integer) && strstr("+ - *", get_opname(call->opno)) != nullptr;
}

// Sums, differences and products of integers as numerics, which do not overflow; anything else as it is.
Expr* exact_value(Expr* value) {
    const OpExpr* call = AS(OpExpr, value);
    if (!is_integer_arithmetic(call))
        return value;
    Expr* left = cast(exact_value(nth<Expr>(call->args, 0)), NUMERICOID);
    Expr* right = cast(exact_value(nth<Expr>(call->args, 1)), NUMERICOID);
    return operate(left, get_opname(call->opno), right);
}

// Keys are computed also for rows that the join may never see, so they must not fail. Null if this one may.
//   id + 1  becomes  CASE WHEN id::numeric + 1 is in the type's range THEN (id::numeric + 1)::int END
Expr* safe_key(Expr* value) {
    if (!may_fail(value))
        return value;
    Expr* exact = exact_value(value);
    if (may_fail(exact))
        return nullptr;
    const int unused_bits = (static_cast<int>(sizeof(int64)) - get_typlen(type_of(value))) * BITS_PER_BYTE;
    const int64 highest = PG_INT64_MAX >> unused_bits;
    Expr* is_in_range = all_of({operate(exact, ">=", bigint(-highest - 1)), operate(exact, "<=", bigint(highest))});
    return choose(is_in_range, cast(exact, type_of(value)));
}

// With more keys than this, their range is sent instead.
double most_keys_for(const Rel* partner, Col key, const Rel* target) {
    const double worth_sending = std::clamp(rows_of(target) * threshold::keys_per_target_row,
                                            threshold::fewest_keys_allowed, threshold::keys_allowed_for_large_target);
    const double expected = groups_in(partner, Cols::only(key)) * threshold::tolerated_underestimate;
    return std::min({std::max(expected, worth_sending), threshold::most_keys, most_values_sent(target)});
}

bool reaches_a_source(const Rel* rel, const Expr* condition) {
    if (!shape_of(rel).subqueries.meets(subqueries_in(condition)))
        return false;
    return is_remote(rel) || rel->inputs.any([&](const Rel* input) { return reaches_a_source(input, condition); });
}

int count_statements(const Rel* rel) {
    if (is_remote(rel))
        return 1;
    int count = 0;
    for (const Rel* input : rel->inputs)
        count += count_statements(input);
    return count;
}

} // namespace

Expr* key_filter(Rel* partner, const Rel* target, Comparison equality, KeyUse use) {
    equality.right = safe_key(equality.right);
    if (equality.right == nullptr || !can_send(type_of(equality.right)))
        return nullptr;
    if (may_fail(equality.left)) // the source would compute it for rows that another condition drops
        return nullptr;
    Col key = as_column(equality.right);
    if (key == 0) {
        key = new_column_for(equality.right, "key");
        partner = project(partner, {{key, equality.right}});
    }
    // The hub removes repeated keys and finds their range, which must agree with how the join compares them.
    if (!OidIsValid(default_key(key).ordering) || equality.collation != type_of(key).collation)
        return nullptr;

    Param* element = makeNode(Param);
    *element = {{T_Param}, PARAM_SUBLINK, 1, type_of(key).type, type_of(key).typmod, type_of(key).collation, -1};
    equality.right = expr_of(element);
    Expr* test = compare(equality);
    if (test == nullptr)
        return nullptr;
    const int id = add_subquery({.rel = partner,
                                 .columns = {key},
                                 .on_hub = true,
                                 .is_keys = true,
                                 .only_gates = use == KeyUse::gate,
                                 .limit = most_keys_for(partner, key, target)});
    return use_subquery(ANY_SUBLINK, id, test);
}

Rel* restricted_at_sources(Rel* target, Expr* condition) {
    if (condition == nullptr)
        return nullptr;
    Rel* result = restricted(target, {condition});
    if (!reaches_a_source(result, condition))
        return nullptr;
    const auto stays_on_hub = [&](const Rel* part) {
        return part->op == Op::filter && shape_of(part).subqueries.meets(subqueries_in(condition)) &&
               is_remote(part->input()) && !is_remote(part);
    };
    if (any_rel(result, stays_on_hub) || count_statements(result) != count_statements(target))
        return nullptr;
    return result;
}

} // namespace braid
