// Copies a filter on one column to the columns that are joined to it, where it can prune and use an index.
//   before: WHERE s.sold_on = d.d_date AND d.d_date >= '2026-01-01'
//   after:  ... AND s.sold_on >= '2026-01-01'
// Requires: equal values of the two columns cannot be told apart, and the filter cannot fail on the new rows.
// Into an outer, semi or anti join it is copied only towards the joined side: the other keeps its unmatched rows.

#include "query/subquery.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

bool is_filter_on(const Expr* condition, Col column, Cols all) {
    const NullTest* test = AS(NullTest, condition);
    return (columns_in(condition) & all) == Cols::only(column) && !is_volatile(condition) && !may_fail(condition) &&
           !has_correlated_subquery(condition) && test == nullptr && keys_in(condition) == nullptr;
}

// `equalities` hold wherever the new conditions will.
bool copy_across(const Vec<Expr*>& equalities, const Vec<Expr*>& filters, Cols targets, Cols all, Vec<Expr*>& into) {
    bool changed = false;
    for (const Expr* equality : equalities) {
        const ColumnPair pair = as_identical_columns(equality);
        for (const auto& [from, to] : {pair, pair.reversed()}) {
            for (int index = 0; pair && targets.has(to) && index < filters.size(); ++index) {
                Expr* copy =
                    is_filter_on(filters[index], from, all) ? substitute(filters[index], {{from, var(to)}}) : nullptr;
                if (copy != nullptr && filters[index] != equality && !contains_equal(into, copy)) {
                    into.push(copy);
                    changed = true;
                }
            }
        }
    }
    return changed;
}

} // namespace

void infer_filters(Region& region, Stage stage) {
    if (region.members.size() < 2 || !is_enabled(Rule::infer_filters))
        return;
    const Cols all = region.columns();
    bool changed = false;
    const auto ready = [&](const Vec<Expr*>& filters) {
        return filters.where(
            [&](Expr* filter) { return stage == Stage::decorrelated || columns_in(filter).within(all); });
    };
    while (copy_across(Vec(region.conditions), ready(region.conditions), all, all, region.conditions))
        changed = true;
    for (Member& member : region.members)
        changed |=
            copy_across(Vec(member.on), ready(region.conditions + member.on), outputs(member.rel), all, member.on);
    if (changed)
        note_fired(Rule::infer_filters);
}

} // namespace braid
