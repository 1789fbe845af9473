// Computes a window in each branch when no partition of it spans two.
//   before: rank() OVER (PARTITION BY sold_on ORDER BY amount) over sales   -- split by sold_on
//   after:  the same window in each branch
// Requires: the branches' bounds keep the values of a partitioning column apart, NULL included.

#include "rules/branches.h"
#include "rules/unions/unions.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& window) {
    return in_split_branches(push_windows.name, window.rel, columns_of(window.rel->keys));
}

} // namespace

const Rule<Subtree> push_windows{RuleName("push_windows"), rewrite, Credit::where_marked};

} // namespace braid
