// Derives a filter on one table from alternatives that span several.
//   before: WHERE (c.country = 'FR' AND s.amount > 9) OR (c.country = 'DE' AND s.amount < 2)
//   after:  ... AND (c.country = 'FR' OR c.country = 'DE') AND (s.amount > 9 OR s.amount < 2)
// Requires: every alternative says something of that table, in terms that cannot fail. The original stays.

#include "query/build.h"
#include "query/facts.h"
#include "query/workspace.h"
#include "rules/joins/joins.h"

namespace braid {

void derive_or_filters(Region& region) {
    for (Expr* condition : is_enabled(Rule::derive_or_filters) ? region.conditions : Vec<Expr*>()) {
        for (Member& member : region.members) {
            const bool spans_tables = is_orclause(condition) && !columns_in(condition).within(outputs(member.rel));
            Expr* implied =
                spans_tables && member.kind == JoinKind::inner ? implied_for(condition, outputs(member.rel)) : nullptr;
            if (implied != nullptr)
                member.rel = made_by(Rule::derive_or_filters, restricted(member.rel, conjuncts(implied)));
        }
    }
}

} // namespace braid
