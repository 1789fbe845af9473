// Drops the grouping sets whose rows a later condition discards. The condition can then go on to the tables.
//   before: GROUP BY ROLLUP (customer_id, channel) HAVING customer_id = 7
//   after:  GROUP BY GROUPING SETS ((customer_id, channel), (customer_id)) HAVING customer_id = 7
// Requires: the condition is not true when the keys that the set lacks are null. `customer_id IS NULL` is.

#include "query/expr.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& subject) {
    const Rel* aggregate = subject.rel;
    const Cols keys = columns_of(aggregate->keys);
    const Vec<Cols> kept = aggregate->sets.where([&](Cols set) {
        return set == keys || !subject.above.any([&](Expr* condition) { return rejects_nulls(condition, keys - set); });
    });
    Cols grouped;
    for (const Cols set : kept)
        grouped |= set;
    if (kept.size() == aggregate->sets.size() || grouped != keys) // SQL has no key that is in no set
        return nullptr;
    Rel* pruned = edit(aggregate);
    pruned->sets = kept;
    return pruned;
}

} // namespace

const Rule<Subtree> prune_grouping_sets{RuleName("prune_grouping_sets"), rewrite, Credit::when_applied};

} // namespace braid
