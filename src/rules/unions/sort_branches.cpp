// Has each branch sort its own rows, so that merge_sorted_branches can spare the hub its sort.
//   before: SELECT * FROM sales ORDER BY amount
//   after:  each branch: ORDER BY amount; the sort stays above them for now
// Requires nothing, as the sort stays. It is of use only if every branch's source can give that order.

#include "rules/branches.h"
#include "rules/unions/top_rows.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& subject) {
    Rel* sort = subject.rel;
    if (sort->order.empty() || is_remote(sort) || !can_copy_sort(sort))
        return nullptr;
    if (sort->input()->op == Op::project)
        return through_projection(sort_branches, sort);
    if (branches_of(sort->input()).size() < 2)
        return nullptr;
    const Vec<Rel*> sorted = sorted_branches(sort);
    if (!sorted.all([](const Rel* branch) { return branch->op == Op::sort && is_remote(branch); }))
        return nullptr;
    return with_inputs(sort, {with_inputs(sort->input(), sorted)});
}

} // namespace

// It is credited once the branches are merged.
const Rule<Subtree> sort_branches{RuleName("merge_sorted_branches"), rewrite, Credit::where_marked};

} // namespace braid
