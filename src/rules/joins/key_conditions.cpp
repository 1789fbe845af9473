// Turns the keys that a plan has chosen to send into the conditions that a source reads.

#include <cmath>
#include <functional>

#include "cost/constants.h"
#include "cost/indexes.h"
#include "cost/rows.h"
#include "cost/statistics.h"
#include "query/bounds.h"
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

// Positions among a subquery's `values`.
constexpr int listed = 0, lowest = 1, highest = 2, has_no_gaps = 3;

// Such keys are not fetched unless a join is replaced by them.
bool stay_at_source(const Subquery* keys) {
    return keys->only_gates && keys->rel->op != Op::shared;
}

double count_of(const Subquery* keys) {
    return groups_in(keys->rel, Cols::of(keys->columns));
}

bool is_whole_number(Oid type) {
    return type == INT2OID || type == INT4OID || type == INT8OID;
}

// Between two dates there are timestamps, so both sides must count in the same steps.
bool may_have_no_gaps(const Subquery* keys, const Comparison& equality) {
    const bool are_dates = equality.left_type == DATEOID && equality.right_type == DATEOID;
    if (!are_dates && !(is_whole_number(equality.left_type) && is_whole_number(equality.right_type)))
        return false;
    if (keys->only_gates)
        return stay_at_source(keys) && seems_unique(keys->rel, Cols::of(keys->columns));
    return count_of(keys) >= threshold::fewest_keys_as_range && count_of(keys) <= threshold::most_keys_as_range;
}

// Among many keys, a few repeats take less time to send than to find.
bool may_keep_repeats(const Subquery* keys) {
    const bool hardly_repeat = count_of(keys) > rows_of(keys->rel) * threshold::least_share_of_distinct_keys;
    return !keys->only_gates && hardly_repeat && count_of(keys) > threshold::most_keys_as_range &&
           keys->limit > rows_of(keys->rel) * threshold::least_room_for_repeats;
}

// Whether so many distinct values fill the range. The sum is at most the highest, so it cannot overflow.
Expr* fill_range(Expr* count, Expr* low, Expr* high) {
    Expr* steps = operate(count, "-", bigint(1));
    if (type_of(low) != DATEOID)
        return operate(operate(low, "+", steps), "=", high);
    return choose(call(F_ISFINITE_DATE, {high}), operate(operate(low, "+", cast(steps, INT4OID)), "=", high));
}

// The array of the distinct keys, cut off past the limit; the lowest and the highest key; and, if that can be, whether
// they have no gaps.
Vec<Expr*> key_values(const Subquery* keys, const Comparison& equality) {
    const Col key = keys->columns[0];
    const auto value_of = [&](SubLinkType type, Rel* rel) {
        return use_subquery(type, add_subquery({.rel = rel, .columns = {key}, .on_hub = true}));
    };
    Rel* present = filter(keys->rel, {is_not_null(var(key))});
    const bool are_unique = is_unique(present, Cols::only(key));
    Rel* distinct = are_unique || may_keep_repeats(keys) ? present : aggregate(present, {default_key(key)}, {});
    const bool has_repeats = distinct != present && !keys->only_gates;
    distinct = has_repeats ? share(distinct, Cols::only(key)) : distinct; // the range is then found among fewer rows
    Rel* first_keys = sort(distinct, {}, nullptr, bigint(static_cast<int64>(keys->limit) + 1));
    Vec<Expr*> values{value_of(ARRAY_SUBLINK, stay_at_source(keys) ? distinct : first_keys)};

    Vec<Def> extremes;
    if (aggregate_call("min", var(key)) != nullptr) {
        define(extremes, aggregate_call("min", var(key)), "min");
        define(extremes, aggregate_call("max", var(key)), "max");
        const bool is_counted = (has_repeats || are_unique) && may_have_no_gaps(keys, equality);
        if (is_counted)
            define(extremes, aggregate_call("count", var(key)), "count");
        Rel* row =
            share(best_aggregation(aggregate(has_repeats ? distinct : keys->rel, {}, extremes)), columns_of(extremes));
        values.append(extremes.map([&](const Def& extreme) { return value_from(row, extreme.column); }));
        if (is_counted)
            values.back() = coalesce(fill_range(values.back(), values[lowest], values[highest]), boolean(false));
        return values;
    }
    Key descending = default_key(key);
    descending.ordering = get_commutator(descending.ordering);
    for (const Key& order : {default_key(key), descending})
        values.push(value_of(EXPR_SUBLINK, sort(present, {order}, nullptr, bigint(1))));
    return values;
}

// The forms in which a source can be asked for the keys.
class KeyTest {
public:
    explicit KeyTest(const Expr* condition)
        : keys(subquery_at(AS(SubPlan, condition)->plan_id)),
          equality_(as_comparison(expr_of(AS(SubPlan, condition)->testexpr))) {
        if (keys->values.empty())
            keys->values = key_values(keys, equality_);
    }

    // Null if that is not looked into.
    Expr* have_no_gaps() const { return keys->values.size() > has_no_gaps ? keys->values[has_no_gaps] : nullptr; }

    // With `is_used`, each value is worked out, and sent, only for the arm that is taken. The source drops the other.
    Expr* in_range(Expr* is_used = nullptr) const {
        return all_of({compared(BTGreaterEqualStrategyNumber, lowest, is_used),
                       compared(BTLessEqualStrategyNumber, highest, is_used)});
    }
    Expr* in_list(Expr* is_used = nullptr) const { return compared(BTEqualStrategyNumber, listed, is_used); }

    Subquery* const keys;

private:
    Expr* compared(int strategy, int position, Expr* is_used) const {
        Comparison comparison = equality_;
        comparison.strategy = strategy;
        comparison.with_any = strategy == BTEqualStrategyNumber;
        comparison.right = is_used != nullptr ? choose(is_used, keys->values[position]) : keys->values[position];
        return compare(comparison);
    }

    Comparison equality_;
};

// Whether the table's keys can be looked up by an index, and even the fewest of them reach many of its pages.
bool seeks_many_keys(const Rel* filter, Site site) {
    const Rel* scan = filter->input();
    const Vec<Expr*> sought = filter->conditions.where([&](Expr* term) {
        return keys_in(term) != nullptr && is_indexed(scan, searched_column(term, outputs(scan)), site);
    });
    return !sought.empty() && sought.all([&](Expr* term) {
        return count_of(keys_in(term)) > table_pages(scan) * threshold::many_keys_per_page;
    });
}

// PostgreSQL prices each key as a visit to the disk, and may prefer an index that gives it half the table in no order.
// `IS TRUE` keeps it from the indexes that are slower than no index at all, and leaves its estimates as they are.
Vec<Expr*> without_slow_indexes(const Rel* filter, Site site) {
    if (!seeks_many_keys(filter, site) || !dialect_at(site).is_postgres)
        return filter->conditions;
    if (filter->conditions.any(may_fail)) // the source would test x > 0 AND x < 9 as one, and only after 1 / x > 0
        return filter->conditions;
    const Rel* scan = filter->input();
    Vec<Expr*> conditions = filter->conditions;
    for (const Col column : columns_in(conditions)) {
        if (has_bound(scan, column)) // the statistics say nothing of the source's rows outside the bound
            continue;
        const auto searches = [&](Expr* term) { return searched_column(term, outputs(scan)) == column; };
        const Vec<Expr*> searched = conditions.where(searches);
        const double work = search_work(scan, column, searched, site);
        if (!std::isfinite(work) || work < scan_work(scan) || !searched.all(is_fixed))
            continue;
        conditions = conditions.where(std::not_fn(searches));
        conditions.push(expr_of(make<BooleanTest>(Expr{T_BooleanTest}, all_of(searched), IS_TRUE, -1)));
    }
    return conditions;
}

} // namespace

Expr* key_condition(const Expr* condition, Site site) {
    const KeyTest test(condition);
    if (stay_at_source(test.keys)) // two values are all that is worth fetching
        return test.in_range();
    Expr* array = test.keys->values[listed];
    Vec<Expr*> reasons{operate(call(F_CARDINALITY, {array}), ">", bigint(static_cast<int64>(test.keys->limit)))};
    if (Expr* are_long = is_too_long(array, site))
        reasons.push(are_long);
    if (Expr* have_no_gaps = test.have_no_gaps())
        reasons.push(have_no_gaps);
    Expr* sends_range = any_of(reasons);
    Expr* in_range = test.in_range(sends_range);
    if (refusal_of(in_range, site) != nullptr) // the source can tell these values apart, but not order them
        in_range = boolean(true);
    return choose(sends_range, in_range, test.in_list(make_notclause(sends_range)));
}

Expr* exact_key_condition(const Expr* gate) {
    const KeyTest test(gate);
    Expr* have_no_gaps = test.have_no_gaps();
    if (have_no_gaps == nullptr)
        return test.in_list();
    return choose(have_no_gaps, test.in_range(have_no_gaps), test.in_list(make_notclause(have_no_gaps)));
}

Rel* with_key_conditions(Rel* fragment, Site site) {
    Rel* rel = map_inputs(fragment, [&](Rel* input) { return with_key_conditions(input, site); });
    if (rel->op != Op::filter)
        return rel;
    Vec<Expr*> conditions;
    for (Expr* condition : without_slow_indexes(rel, site)) {
        const Subquery* keys = keys_in(condition);
        if (keys == nullptr)
            conditions.push(condition);
        else if (!keys->only_gates)
            conditions.push(key_condition(condition, site));
    }
    return conditions == rel->conditions ? rel : filter(rel->input(), conditions);
}

} // namespace braid
