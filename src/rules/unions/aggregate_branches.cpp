// Runs a whole aggregate in each branch when no group spans two. Any aggregate can, even a median.
//   before: SELECT sold_on, count(DISTINCT store_id) FROM sales GROUP BY sold_on   -- split by sold_on
//   after:  the same statement in each branch, and a union of the results
// Requires: a key, in every grouping set, whose values the branches' bounds keep apart, NULL included.
// The grand total of a ROLLUP has no such key, and would come once from each branch.

#include "rules/branches.h"
#include "rules/unions/unions.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& aggregate) {
    Cols keys = columns_of(aggregate.rel->keys);
    for (const Cols set : aggregate.rel->sets)
        keys = keys & set;
    return in_split_branches(aggregate_branches.name, aggregate.rel, keys);
}

} // namespace

const Rule<Subtree> aggregate_branches{RuleName("aggregate_branches"), rewrite, Credit::where_marked};

} // namespace braid
