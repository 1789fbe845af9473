// Skips at execution the branches whose bounds hold none of the keys that they are joined to.
//   before: sales JOIN date_dim d ON d.d_date = sold_on WHERE d.d_year = 2026    -- sales is split by sold_on
//   after:  the hub finds the range of those dates, and contacts the lake only if its bounds meet that range
// Requires: rows without a match are of no use, and the partner gives the same keys when the join reads it again.

#include "cost/constants.h"
#include "cost/rows.h"
#include "query/bounds.h"
#include "query/expr.h"
#include "rules/branches.h"
#include "rules/joins/joins.h"
#include "rules/joins/key_filters.h"

namespace braid {
namespace {

// Keys that are fetched anyway cost nothing. Others take a round trip, which pays only if a filter has narrowed them.
bool is_worth_finding(const Rel* partner, Col key) {
    if (partner->op == Op::shared)
        return true;
    const Spread spread = spread_of(partner, key);
    return spread.domain * threshold::least_gating_reduction <= spread.population;
}

Rel* rewrite(const MatchedInput& input) {
    if (!stands_alone(input.partner) || shape_of(input.partner).is_volatile)
        return nullptr;
    if (rows_of(input.target) < threshold::least_gated_rows)
        return nullptr;
    Rel* result = input.target;
    for (const Expr* condition : input.matching) {
        const Comparison equality = as_comparison(condition, outputs(result));
        if (!equality.is_equality())
            continue;
        const Col column = as_column(equality.left);
        const Col key = as_column(equality.right);
        if (column == 0 || !outputs(input.partner).has(key))
            continue;
        const bool is_bounded = branches_of(result).any([&](const Rel* branch) { return has_bound(branch, column); });
        if (!is_bounded || !is_worth_finding(input.partner, key))
            continue;
        Rel* gated = restricted_at_sources(result, key_filter(input.partner, result, equality, KeyUse::gate));
        if (gated != nullptr && gated->op == result->op) // callers go on to take its branches apart
            result = gated;
    }
    return result != input.target ? result : nullptr;
}

} // namespace

// The rule is credited where a gate is made of these keys.
const Rule<MatchedInput> gate_branches_by_keys{RuleName("gate_branches"), rewrite, Credit::where_marked};

Rel* gated_target(const JoinPair& pair, Rel* partner) {
    const bool drops_unmatched = pair.other.kind == JoinKind::inner || pair.other.kind == JoinKind::semi;
    if (!drops_unmatched)
        return pair.target;
    Rel* gated = run_rule(gate_branches_by_keys, {pair.target, partner, pair.matching()});
    return gated != nullptr ? gated : pair.target;
}

} // namespace braid
