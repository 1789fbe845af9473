// Rows that travel to a source as arrays: making them, and what a statement that has them needs.
#pragma once

#include "rules/joins/joins.h"

namespace braid {

// `side` of the pair as a shared result, with just the columns that the join and its readers need. Null if they
// cannot be sent.
Rel* shared_for_sending(Rel* side, const JoinPair& pair, bool ignores_duplicates);

// A node that reads `shared` at the sources of `target`, where it is looked up by `join_columns`. Null if it is
// expected to be too large.
Rel* as_sent(Rel* shared, const Rel* target, Cols join_columns);

// For a statement with sent rows: true if one of their arrays was cut short; null if it has none.
Expr* too_many_sent(const Rel* fragment);

// The statement, with each join to sent rows preceded by a test that the key is among theirs.
Rel* with_sent_keys(Rel* fragment);

// The same rows without sending any.
Rel* without_sending(Rel* fragment);

} // namespace braid
