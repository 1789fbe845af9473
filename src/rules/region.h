// One block of joins, filters and projections, flattened: what most rules look at.
#pragma once

#include "query/rule.h"

namespace braid {

// The members joined in order, then the conditions, then the defs. Both read only the members' columns, and any
// from outside.
struct Region {
    Vec<Member> members;
    Vec<Expr*> conditions;
    Vec<Def> defs;
    RuleSet rules = 0;

    // Those of all members, of semi and anti joins too.
    Cols columns() const;
    // What is read of the members when `needed` is wanted of the region, leaving out one member's own ON.
    Cols used_columns(Cols needed, int without_member = -1) const;
    // The member that yields the column, or -1.
    int member_with(Col column) const;

    void add_conditions(const Vec<Expr*>& more);
    Rel* assemble() const;

    // The members and the conditions as a join node, even if there is one member; and the way back.
    Rel* joins() const;
    void set_joins(const Rel* joins);
};

// The subject of a rule that looks at all the joins of a region. The region's defs are no part of it.
struct JoinBlock {
    const Region& region;
    Cols needed;
    bool may_move_correlated = false; // conditions that read an enclosing query need not stay where they are

    const Rel* original() const { return region.joins(); }
};

// For a rule whose result is `joins()` of the changed region. Says whether it applied.
bool rewrite_joins(const Rule<JoinBlock>& rule, Region& region, bool may_move_correlated = false);

// `is_opaque` names nodes to keep whole, beyond those that cannot be flattened.
Region flatten(Rel* rel, bool (*is_opaque)(const Rel*) = nullptr);

// Likewise, but a filter stays with the member that it is on.
Region flatten_joins(Rel* rel);

bool can_flatten(const Rel* rel);

// Moves the conditions by which a member reads `outer` columns into its ON. False, and no change, if it reads them
// elsewhere too.
//   before: LEFT JOIN LATERAL (SELECT ... FROM b WHERE b.k = a.k) ON true
//   after:  LEFT JOIN (SELECT ... FROM b) ON b.k = a.k
bool pull_up_correlation(Member& member, Cols outer);

// Computes above a left join those columns of its right side that may fail, as PostgreSQL does, so that the rows which
// match nothing cannot raise an error: LEFT JOIN (SELECT id, total / count AS mean FROM t) USING (id).
void postpone_failures(Region& region);

} // namespace braid
