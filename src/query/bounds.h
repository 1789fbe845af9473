// Which values a branch can hold, and whether two branches can share one.
#pragma once

#include "query/reliance.h"

namespace braid {

// Those of the node's bounds that rest on no imported fact.
Vec<Expr*> declared_bounds(const Rel* rel);

// Those, and the imported ones that limit any of the columns, on which the plan then relies.
Vec<Expr*> relied_bounds(const Rel* rel, Cols columns, FactUse purpose);

// Whether no row can satisfy both the bounds and the conditions. Inside a union the conditions may hold a view's
// own WHERE, so there they are also compared with each other.
bool is_contradiction(const Vec<Expr*>& bounds, const Vec<Expr*>& conditions, Cols columns, bool is_branch);

// Those conditions that may define a branch, like the WHERE of one arm of a UNION ALL view.
Vec<Expr*> bounds_among(const Vec<Expr*>& conditions, Cols columns);

// Whether no value, NULL included, can be in both columns, which have the same type.
bool are_disjoint(const Rel* left, Col left_column, const Rel* right, Col right_column);

// Whether rows that agree in these columns are always in the same branch.
bool is_split_by(const Vec<Rel*>& branches, Cols columns);

// How many scans below the node have bounds that a value from the hub, such as the clock, may contradict.
int count_gated_scans(const Rel* rel);

// Whether anything seems to limit the values of the column.
bool has_bound(const Rel* rel, Col column);

} // namespace braid
