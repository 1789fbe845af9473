// Removes a DISTINCT or UNION that has no duplicates to remove.
//   before: SELECT id FROM sales_2025 UNION SELECT id FROM sales_2026   -- split by id
//   after:  ... UNION ALL ...
// Requires: some of the columns are a unique key and never null. A unique key allows many NULLs.

#include "query/facts.h"
#include "query/reliance.h"
#include "rules/normalize/normalize.h"

namespace braid {

Rel* remove_distinct(const Rel* aggregate) {
    if (!aggregate->defs.empty() || !aggregate->sets.empty() || aggregate->keys.empty() ||
        !is_enabled(Rule::remove_distinct))
        return nullptr;
    Rel* input = aggregate->input();
    const auto has_key = [&] {
        const Cols present = Cols::of(
            columns_of(aggregate->keys).list().where([&](Col column) { return is_never_null(input, column); }));
        return !present.empty() && is_unique(input, present);
    };
    if (!is_proven(has_key))
        return nullptr;
    note_fired(Rule::remove_distinct);
    return input;
}

} // namespace braid
