// Rules that make data small at the sources, before the hub combines it. Their inputs are already placed.
#pragma once

#include "rules/region.h"

namespace braid {

// Each returns null where it does not apply.
Rel* aggregate_branches(const Rel* aggregate);
Rel* push_window_into_branches(const Rel* window);

// `finish` improves each partial aggregate that is not a remote statement.
Rel* aggregate_early(const Rel* aggregate, const Region& input, int member, Rel* (*finish)(Rel* partial));

// The quickest of the aggregate as it is and of the rules above.
Rel* best_aggregation(Rel* aggregate);

// These return their argument where they do not apply.
Rel* deduplicate_early(Rel* rel, Cols columns);
Rel* push_top_rows(Rel* sort);
Rel* push_distinct_on(Rel* distinct_on);
Rel* push_top_ranks(Rel* window, const Vec<Expr*>& conditions_above);

// Applies deduplicate_early to each subquery of EXISTS, IN, ANY or ALL that the hub evaluates.
void deduplicate_compared_subqueries(const Rel* root);

// For a sort with a limit or a window, before its input is placed: the operator moved below joins along keys.
Rel* push_top_rows_below_joins(Rel* sort);
Rel* push_window_below_joins(Rel* window);

// A remote statement's rows, and a condition for the hub to test first: if it is not true, there are none.
struct Gated {
    Rel* rel;
    Expr* gate; // null: always run
};

Gated gate_branches(Rel* fragment, Site site);

// Whether a scan under these conditions would be skipped if the statement ran now, or depends on unknown parameters.
bool may_be_skipped(const Rel* scan, const Vec<Expr*>& conditions);

} // namespace braid
