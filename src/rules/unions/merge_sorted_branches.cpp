// Takes the order of a sort from its branches, which are merged as their rows arrive.
//   before: ORDER BY amount LIMIT 2, over branches that each end in ORDER BY amount
//   after:  LIMIT 2, over a merge of the branches: a sort without a limit, which is cut as one set of fragments
// Requires: every branch is a remote statement in just that order, and no WITH TIES, whose limit needs its own sort.

#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& subject) {
    const Rel* rel = subject.rel;
    if (rel->op != Op::sort || rel->order.empty() || rel->with_ties)
        return nullptr;
    Rel* branches = rel->input();
    if (branches->op != Op::union_all || is_remote(branches))
        return nullptr;
    const auto is_in_order = [&](const Rel* branch) {
        return branch->op == Op::sort && branch->order == rel->order && is_remote(branch);
    };
    if (!branches->inputs.all(is_in_order))
        return nullptr;
    Rel* merge = made_by(merge_sorted_branches.name, sort(branches, rel->order));
    return sort(merge, {}, rel->offset(), rel->count());
}

} // namespace

const Rule<Subtree> merge_sorted_branches{RuleName("merge_sorted_branches"), rewrite, Credit::where_marked};

} // namespace braid
