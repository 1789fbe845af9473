// Computes a CTE anew for each of its uses, so that each use's conditions can reach the sources.
//   before: WITH s AS (SELECT ... FROM sales) SELECT ... FROM s a, s b WHERE a.year = 2025 AND b.year = 2026
//   after:  SELECT ... FROM (SELECT ... FROM sales) a, (SELECT ... FROM sales) b WHERE ...
// Requires: every use gets the same rows. With a limit or DISTINCT ON, two uses might pick different ones.
// Whether it pays shows only in the finished plan. So the rule first just notes the CTE as optional, and the planner
// plans again with it among those to inline.

#include "rules/subqueries/subqueries.h"

namespace braid {
namespace {

Rel* rewrite(const CteUse& use) {
    const auto picks_rows = [](const Rel* part) { return part->has_limit() || part->op == Op::distinct_on; };
    if (shape_of(use.body).is_volatile || any_rel(use.body, picks_rows))
        return nullptr;
    workspace->optional_ctes.push_unique(use.definition);
    return workspace->inlined_ctes.contains(use.definition) ? use.body : nullptr;
}

} // namespace

const Rule<CteUse> inline_ctes{RuleName("inline_ctes"), rewrite, Credit::when_applied};

} // namespace braid
