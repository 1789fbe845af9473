// Reads a split table once, and not twice, for the rows that have its highest or lowest value.
//   before: SELECT id FROM sales WHERE amount = (SELECT max(amount) FROM sales)
//   after:  WITH top AS (SELECT id, amount FROM sales ORDER BY amount DESC NULLS LAST LIMIT 100)
//           SELECT id FROM top WHERE amount = (SELECT max(amount) FROM top)
// If all 100 are tied, there may be more, so the table is then asked for that value after all.
// Requires: the subquery reads the very same rows. The highest amount of one store need not be among the top of all.

#include <cmath>

#include "cost/constants.h"
#include "cost/indexes.h"
#include "cost/rows.h"
#include "cost/statistics.h"
#include "cost/time.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/split.h"
#include "query/subquery.h"
#include "query/unify.h"
#include "rules/unions/extreme_rows.h"
#include "writer/writer.h"

namespace braid {
namespace {

// The parts of `column = (SELECT max(argument) FROM rows)`.
struct ExtremeTest {
    Comparison equality;
    Col column = 0;
    const Rel* rows = nullptr; // null if the condition is something else
    const Aggref* call = nullptr;
};

ExtremeTest as_extreme_test(const Expr* condition, Cols own) {
    const Comparison equality = as_comparison(condition, own);
    const SubPlan* use = equality.is_equality() ? AS(SubPlan, equality.right) : nullptr;
    if (use == nullptr || use->subLinkType != EXPR_SUBLINK || as_column(equality.left) == 0)
        return {};
    const Subquery* subquery = subquery_at(use->plan_id);
    if (!subquery->rel->is_scalar_aggregate() || !stands_alone(subquery->rel))
        return {};
    const Aggref* call = AS(Aggref, definition_of(subquery->rel->defs, subquery->columns[0]));
    if (call == nullptr || call->aggfilter != nullptr || list_length(call->args) != 1)
        return {};
    return {equality, as_column(equality.left), subquery->rel->input(), call};
}

// The order in which the aggregate's value comes first. Its `ordering` is invalid unless that is the column's min or
// max.
Key order_of(const ExtremeTest& test) {
    const Oid collation = type_of(test.column).collation;
    if (test.call->inputcollid != collation || test.equality.collation != collation)
        return {};
    Key key = default_key(test.column);
    key.nulls_first = false;
    const Oid ascending = std::exchange(key.ordering, order_of_extreme(test.call));
    return key.ordering == ascending || key.ordering == get_commutator(ascending) ? key : Key();
}

// An index finds the value and its rows at once. In a table that is stored in that order, every row would displace one
// of the top. A columnar engine's second scan reads just one column.
bool gains_by_sorting(const Rel* scan, Col column) {
    const ColumnStatistics statistics = column_statistics(scan, column);
    if (statistics.is_guess || std::abs(statistics.correlation) > threshold::most_correlation_of_top_rows)
        return false;
    return !sites_of(scan).list().any([&](Site site) { return is_indexed(scan, column, site) || is_columnar(site); });
}

Rel* with_conditions_changed(Rel* branches, Expr* old, const Vec<Expr*>& replacements) {
    return map_inputs(branches, [&](Rel* branch) {
        const Vec<Expr*> others = branch->conditions.where([&](Expr* condition) { return !equal(condition, old); });
        return filter(branch->input(), others + replacements);
    });
}

Expr* aggregated_value(Rel* rows, Expr* call) {
    Vec<Def> defs;
    const Col column = define(defs, call);
    return value_from(share(aggregate(rows, {}, defs), Cols::only(column)), column);
}

Rel* from_top_rows(const Subtree& subject, Expr* condition) {
    ExtremeTest test = as_extreme_test(condition, outputs(subject.rel));
    if (test.rows == nullptr)
        return nullptr;
    const Key order = order_of(test);
    const auto fits = [&](Rel* branch) {
        return contains_equal(branch->conditions, condition) && gains_by_sorting(branch->input(), test.column) &&
               is_remote(sort(branch->input(), {order}, nullptr, bigint(1)));
    };
    if (!OidIsValid(order.ordering) || !subject.rel->inputs.all(fits))
        return nullptr;

    Rel* rows = with_conditions_changed(subject.rel, condition, {});
    Unifier unifier;
    if (!stands_alone(rows) || !yields_same_rows_again(rows) || unifier.unify(rows, test.rows) == nullptr)
        return nullptr;
    if (!unifier.is_same(var(test.column), nth<TargetEntry>(test.call->args, 0)->expr))
        return nullptr;
    const double ties = rows_of(rows) / groups_in(rows, Cols::only(test.column));
    const double count = Max(ties * threshold::tolerated_underestimate, threshold::fewest_top_rows);
    if (count > threshold::most_top_rows || count > rows_of(rows) * assumed::top_rows_share)
        return nullptr;

    Expr* limit = bigint(static_cast<int64>(count));
    Rel* top = share(sort(rows, {order}, nullptr, limit), subject.needed | Cols::only(test.column));
    test.equality.right = aggregated_value(top, unifier.translated(expr_of(test.call)));
    Expr* is_extreme = compare(test.equality);
    Expr* tied = aggregated_value(filter(top, {is_extreme}), aggregate_call("count", nullptr));
    Rel* found = filter(top, {is_extreme, operate(tied, "<", limit)});
    Rel* asked_again = with_conditions_changed(subject.rel, condition, {is_extreme, operate(tied, ">=", limit)});
    return union_all({found, asked_again}, outputs(top));
}

Rel* rewrite(const Subtree& subject) {
    const auto is_filtered_scan = [](const Rel* rel) { return rel->op == Op::filter && rel->input()->op == Op::scan; };
    if (subject.rel->op != Op::union_all || !subject.rel->inputs.all(is_filtered_scan) || is_remote(subject.rel))
        return nullptr;
    for (Expr* condition : subject.rel->input()->conditions)
        if (Rel* result = from_top_rows(subject, condition))
            return result;
    return nullptr;
}

} // namespace

const Rule<Subtree> find_extremes_once{RuleName("find_extremes_once"), rewrite, Credit::when_applied};

Rel* with_extremes_found_once(Rel* rel, Cols needed) {
    check_stack_depth();
    if (shape_of(rel).subqueries.empty())
        return rel;
    if (Rel* once = run_rule(find_extremes_once, {rel, needed}))
        return once;
    return with_inputs(rel, changed_inputs(rel, needed, with_extremes_found_once));
}

} // namespace braid
