// Rules that keep a subquery from costing a round trip for each row, or a scan of its own.
#pragma once

#include "query/lift.h"
#include "rules/region.h"

namespace braid {

// A member that reads columns of the rows that it is joined to. A rule joins the two so that it no longer does.
struct LateralJoin {
    Rel* outer;
    Member member;
    Cols needed = outputs(original());

    const Rel* original() const { return join({{outer}, member}, {}); }
};

extern const Rule<CteUse> inline_ctes; // for `lift`
extern const Rule<LateralJoin> join_lateral;
extern const Rule<LateralJoin> decorrelate_aggregates;
extern const Rule<LateralJoin> batch_lookups;
extern const Rule<Subtree> merge_aggregates; // for a whole query that is just lifted
extern const Rule<Subtree> send_subqueries;  // for a filter

// Turns correlated subqueries and LATERAL joins into ordinary joins, except where one source can run them as
// quickly as they are. Returns `rel` itself if there is nothing to do.
Rel* decorrelate(Rel* rel);

// Whether merge_aggregates would apply.
bool can_merge_aggregates(const Rel* root);

} // namespace braid
