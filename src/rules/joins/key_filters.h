// The condition `value IN (the keys of another input)`. While a plan is searched it is a subquery that is marked as
// keys. When a statement is written, it becomes an array, or a range if the keys are too many or have no gaps.
#pragma once

#include "query/expr.h"
#include "query/rule.h"

namespace braid {

enum class KeyUse { filter, gate }; // gate: the keys only prune branches, and are not sent

// `equality.left` is over the target, and `equality.right` over the partner. Null if such keys cannot be sent.
Expr* key_filter(Rel* partner, const Rel* target, Comparison equality, KeyUse use);

// The target with that condition. Null if that is null, reaches no source, or would split a remote statement.
Rel* restricted_at_sources(Rel* target, Expr* condition);

// What a source is asked in place of that condition.
Expr* key_condition(const Expr* condition, Site site);

// For a gate whose keys are read at a source: a condition that is true of just those keys, however many they are.
Expr* exact_key_condition(const Expr* gate);

extern const Rule<Subtree> replace_joins_by_keys;

// The statement with each such condition replaced so, or dropped if it is only for a gate.
Rel* with_key_conditions(Rel* fragment, Site site);

} // namespace braid
