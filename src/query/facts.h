// What is certain about a node's rows, from keys and from the operators above the tables.
// An answer of true may make the plan rely on imported facts: see reliance.h.
#pragma once

#include "query/rel.h"

namespace braid {

// Whether no two rows that satisfy `known` have equal, non-null values in all these columns.
bool is_unique(const Rel* rel, Cols columns, const Vec<Expr*>& known = {});

// For estimates: takes imported keys on trust, and so does not make the plan rely on them.
bool seems_unique(const Rel* rel, Cols columns);

inline bool has_at_most_one_row(const Rel* rel) {
    return is_unique(rel, {});
}

bool is_never_null(const Rel* rel, Col column);

// Whether each row in which none of `columns` is null has a match in these attributes of the target.
bool references(const Rel* rel, const Vec<Col>& columns, Oid target, const Vec<int>& attributes);

// The columns among `own` that the conditions make equal to a value that depends only on other columns.
Cols pinned_by(const Vec<Expr*>& conditions, Cols own);

// What the condition implies about these columns alone, in terms that cannot fail; or null.
Expr* implied_for(Expr* condition, Cols own);

// The position of the input of a join that yields the column, or -1.
int input_with(const Rel* rel, Col column);

// Whether a condition that holds of the node's rows may be applied to its only input instead.
// Joins, unions and projections have rules of their own.
bool lets_through(const Rel* rel, const Expr* condition);

// Adds the conditions as near to the tables as they can go, and changes nothing else.
Rel* restricted(Rel* rel, const Vec<Expr*>& conditions);

} // namespace braid
