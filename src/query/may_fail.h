// Errors that depend on when an expression is evaluated. `may_fail` itself is declared in expr.h.
// A "value" is an expression that the hub evaluates once and sends to a source. PostgreSQL would evaluate it only
// when some row needs it.
#pragma once

#include "query/expr.h"

namespace braid {

// Such a function, or a domain's constraint, may run queries of its own.
bool calls_users_function(const Expr* expr);

// Whether it can raise an error for some parameters, outer columns or rows of its subqueries.
bool value_may_fail(const Expr* value);

// Whether the executor can carry on after an error in it.
bool can_recover_from(const Expr* value);

// The parts of this very node that CASE, COALESCE, AND, OR, FILTER or a row comparison may skip; null if there is none.
const void* guarded_parts(const Node* node);

// Those of the expression's values that may fail, and that a row can skip in that way.
Vec<Expr*> guarded_values_that_may_fail(const Expr* expr);

// Whether one of the conditions that are `kept` on the hub may be what keeps this one from failing:
//   WHERE code ~ '^[0-9]+$' AND code::int > 5
// PostgreSQL tests `all` of them by rising cost, and otherwise in their order.
bool must_wait_for(const Expr* condition, const Vec<Expr*>& kept, const Vec<Expr*>& all);

} // namespace braid
