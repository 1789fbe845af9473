// Keeps conditions that may fail from the rows that PostgreSQL would not test them on.
//
// A subquery that PostgreSQL runs for each outer row tests a condition only on the rows that match that row. Turned
// into a join, it would test the condition on all rows of the table. So one that may fail is tied to the match:
//   before: WHERE t.plan = p.id AND t.total / t.plan > 9
//   after:  WHERE t.plan = p.id AND CASE WHEN t.plan = p.id THEN t.total / t.plan > 9 END
//
// And PostgreSQL computes a CTE that is used twice before it tests any outer condition, while Braid may inline it.

#include "query/build.h"
#include "query/lift_scope.h"

namespace braid::lifting {

bool runs_for_each_row(const Query* query) {
    return query->hasAggs || query->hasWindowFuncs || query->groupClause != NIL || query->distinctClause != NIL ||
           query->limitCount != nullptr || query->limitOffset != nullptr;
}

Vec<Expr*> guarded_by_correlation(const Vec<Expr*>& conditions, const Scope& scope) {
    if (scope.parent == nullptr || conditions.size() < 2)
        return conditions;
    const Vec<Cols> tables = scope.entries.map([](const FromItem& entry) { return Cols::of(entry.columns); });
    Cols own;
    for (const Cols columns : tables)
        own |= columns;
    const Vec<Expr*> matches = conditions.where([&](Expr* term) {
        return !columns_in(term).within(own) && !may_fail(term) && subqueries_in(term).empty() && !is_volatile(term);
    });
    return conditions.map([&](Expr* condition) {
        if (matches.empty() || !columns_in(condition).within(own) || !subqueries_in(condition).empty() ||
            !may_fail(condition))
            return condition;
        const Vec<Expr*> guards = matches.where([&](Expr* match) {
            return tables.any([&](Cols table) {
                return table.meets(columns_in(condition)) && (columns_in(match) & own).within(table);
            });
        });
        return guards.empty() ? condition : choose(all_of(guards), condition);
    });
}

void fence_inlined_ctes(const Vec<Expr*>& conditions, const Scope& scope) {
    for (const FromItem& entry : scope.entries) {
        if (!entry.is_inlined_by_choice)
            continue;
        const auto may_fail_within = [&](Expr* term) {
            return columns_in(term).within(Cols::of(entry.columns)) && may_fail(term);
        };
        if (conditions.any(may_fail_within))
            entry.computed->inputs = {new_rel(Op::barrier, entry.computed->inputs)};
    }
}

} // namespace braid::lifting
