// Has each branch send only the rows that can be among the first, already in order.
//   before: SELECT * FROM sales ORDER BY amount OFFSET 4 LIMIT 2
//   after:  each branch: ORDER BY amount LIMIT 6; the hub merges them, skips 4 and keeps 2
// Requires: nothing but a projection stands between the limit and the branches. A filter on the hub could drop all six.
// Only the hub may skip: any of a branch's first four can be the fifth of all.

#include "rules/branches.h"
#include "rules/unions/top_rows.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& subject) {
    Rel* sort = subject.rel;
    if (sort->count() == nullptr || is_remote(sort) || !can_copy_sort(sort))
        return nullptr;
    if (sort->input()->op == Op::project)
        return through_projection(push_top_rows, sort);
    if (branches_of(sort->input()).size() < 2)
        return nullptr;
    Rel* limited = with_inputs(sort->input(), sorted_branches(sort));
    if (limited == sort->input())
        return nullptr;
    return made_by(push_top_rows.name, with_inputs(sort, {limited}));
}

} // namespace

const Rule<Subtree> push_top_rows{RuleName("push_top_rows"), rewrite, Credit::where_marked};

} // namespace braid
