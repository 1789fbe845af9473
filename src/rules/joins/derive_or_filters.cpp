// Derives a filter on one table from alternatives that span several.
//   before: WHERE (c.country = 'FR' AND s.amount > 9) OR (c.country = 'DE' AND s.amount < 2)
//   after:  ... AND (c.country = 'FR' OR c.country = 'DE') AND (s.amount > 9 OR s.amount < 2)
// Requires: every alternative says something of that table, in terms that cannot fail. The original stays.
// The table is an inner member: filtering the right side of a left join would add null rows, which might pass.

#include "query/build.h"
#include "query/facts.h"
#include "rules/joins/joins.h"

namespace braid {
namespace {

Rel* rewrite(const JoinBlock& block) {
    const Vec<Expr*> alternatives =
        block.region.conditions.where([](Expr* condition) { return is_orclause(condition); });
    if (alternatives.empty())
        return nullptr;
    Region region = block.region;
    bool has_derived = false;
    for (Expr* condition : alternatives) {
        for (Member& member : region.members) {
            const bool spans_tables = !columns_in(condition).within(outputs(member.rel));
            if (!spans_tables || member.kind != JoinKind::inner)
                continue;
            Expr* implied = implied_for(condition, outputs(member.rel));
            if (implied == nullptr)
                continue;
            member.rel = made_by(derive_or_filters.name, restricted(member.rel, conjuncts(implied)));
            has_derived = true;
        }
    }
    return has_derived ? region.joins() : nullptr;
}

} // namespace

const Rule<JoinBlock> derive_or_filters{RuleName("derive_or_filters"), rewrite, Credit::where_marked};

} // namespace braid
