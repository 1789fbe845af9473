// Makes an ordinary left, semi or anti join of a LATERAL one that reads outer columns only in its conditions.
//   before: item i LEFT JOIN LATERAL (SELECT ... FROM stock s WHERE s.item_id = i.id) ON true
//   after:  item i LEFT JOIN (SELECT ... FROM stock s) ON s.item_id = i.id
// Requires: no limit, aggregate or output reads an outer column, as those work on one item's rows at a time.

#include "rules/subqueries/subqueries.h"

namespace braid {
namespace {

Rel* rewrite(const LateralJoin& lateral) {
    if (lateral.member.kind == JoinKind::inner) // flattening has done this already
        return nullptr;
    Member member = lateral.member;
    if (!pull_up_correlation(member, outputs(lateral.outer)))
        return nullptr;
    return join({{lateral.outer}, member}, {});
}

} // namespace

const Rule<LateralJoin> join_lateral{RuleName("join_subqueries"), rewrite, Credit::when_applied};

} // namespace braid
