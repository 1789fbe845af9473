// A node as the hub sees it: one branch, or several that run in different places.
#pragma once

#include "query/rel.h"

namespace braid {

Vec<Rel*> branches_of(Rel* rel);

// A union in which the branches that one source can run together are one statement.
Rel* union_by_site(const Vec<Rel*>& branches, Cols columns);

// Whether any branch is a remote statement.
bool has_remote_branch(Rel* rel);

// Whether every branch that is a remote statement still is one if it also evaluates this.
bool ships_with(const Expr* expr, Rel* rel);

// The operator applied to each branch of its input in turn; null if that keeps a remote branch from being remote.
Rel* in_each_branch(const Rel* rel, Rel* input);

// Likewise for an operator that works within groups of `keys`; null also unless the branches keep those apart.
Rel* in_split_branches(RuleName rule, const Rel* rel, Cols keys);

// These give the sources what they can evaluate, and leave the rest above.
Rel* filter_at_sources(Rel* input, const Vec<Expr*>& conditions);
Rel* project_at_sources(Rel* input, const Vec<Def>& defs);

} // namespace braid
