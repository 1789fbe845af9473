// Computes a window on one input of a join, where its source can.
//   before: rank() OVER (PARTITION BY sold_on ORDER BY amount) over sales JOIN item
//   after:  the window over sales, then the join
// Requires: the window reads that input only, and each of its rows has exactly one match. A sale that the join drops
// or repeats would shift the ranks of the others.

#include "rules/key_joins.h"
#include "rules/unions/unions.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& subject) {
    Rel* window = subject.rel;
    if (!can_flatten(window->input()) || shape_of(window).is_volatile)
        return nullptr;
    return below_key_joins(window->input(), shape_of(window).reads, /*exactly_once=*/true, [&](Rel* member) {
        return made_by(push_windows_below_joins.name, with_inputs(window, {member}));
    });
}

} // namespace

const Rule<Subtree> push_windows_below_joins{RuleName("push_windows"), rewrite, Credit::where_marked};

} // namespace braid
