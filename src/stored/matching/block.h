// The tables below an aggregate, as the query or a summary names them: views flattened, partitions not yet looked at.
#pragma once

#include "rules/region.h"

namespace braid::stored {

Region block_below(Rel* rel);

// The member with its partitions, whose declarations may hold for the whole.
Rel* with_partitions(Rel* member);

bool has_lateral_member(const Region& block);

// Removes the member if nothing but its key is read, and keys prove that its join neither adds nor drops a row, but
// for the conditions that are left in its place. No member may be lateral.
bool drop_if_unread(Region& block, int index, Cols needed);

// Removes the joins of which nothing is read.
void drop_unread_members(Region& block, Cols needed);

// For each column that the conditions make identical to others, the one that stands for them all.
Vec<Def> representatives(const Vec<Expr*>& conditions);

// Whether the condition follows from those that are known.
bool follows_from(const Vec<Expr*>& known, Expr* condition);

} // namespace braid::stored
