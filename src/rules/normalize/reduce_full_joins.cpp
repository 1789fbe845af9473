// Makes a full join a left one when a later condition discards the rows that it adds for one side.
//   before: FROM sales s FULL JOIN item i ON i.id = s.item_id WHERE s.amount > 5
//   after:  FROM sales s LEFT JOIN item i ON i.id = s.item_id WHERE s.amount > 5
// Requires: the condition is not true when all columns of that side are null. `s.amount IS NULL` is.

#include "query/expr.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& full_join) {
    const Vec<Rel*>& sides = full_join.rel->inputs;
    for (const int kept : {0, 1}) {
        const auto needs_that_side = [&](Expr* condition) { return rejects_nulls(condition, outputs(sides[kept])); };
        if (full_join.above.any(needs_that_side))
            return join({{sides[kept]}, {sides[1 - kept], JoinKind::left, full_join.rel->conditions}}, {});
    }
    return nullptr;
}

} // namespace

const Rule<Subtree> reduce_full_joins{RuleName("reduce_outer_joins"), rewrite, Credit::when_applied};

} // namespace braid
