// Has each branch send only its own first row of each group of a DISTINCT ON.
//   before: SELECT DISTINCT ON (store_id) * FROM sales ORDER BY store_id, amount
//   after:  the same statement in each branch, and once more on the hub over their results
// Requires nothing more: the first row of all is the first of its own branch.

#include "rules/branches.h"
#include "rules/unions/unions.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& distinct_on) {
    Rel* input = distinct_on.rel->input();
    if (!has_remote_branch(input) || branches_of(input).size() < 2)
        return nullptr;
    Rel* firsts = in_each_branch(distinct_on.rel, input);
    if (firsts == nullptr)
        return nullptr;
    return made_by(push_distinct_on.name, with_inputs(distinct_on.rel, {firsts}));
}

} // namespace

const Rule<Subtree> push_distinct_on{RuleName("deduplicate_early"), rewrite, Credit::where_marked};

} // namespace braid
