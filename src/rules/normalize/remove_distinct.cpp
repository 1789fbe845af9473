// Removes a DISTINCT or UNION that has no duplicates to remove.
//   before: SELECT id FROM sales_2025 UNION SELECT id FROM sales_2026   -- split by id
//   after:  ... UNION ALL ...
// Requires: some of the columns are a unique key and never null. A unique key allows many NULLs.

#include "query/facts.h"
#include "query/reliance.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

bool is_distinct(const Rel* rel) {
    return rel->op == Op::aggregate && !rel->keys.empty() && rel->defs.empty() && rel->sets.empty();
}

Rel* rewrite(const Subtree& distinct) {
    if (!is_distinct(distinct.rel))
        return nullptr;
    Rel* input = distinct.rel->input();
    const auto has_key = [&] {
        const Vec<Col> compared = columns_of(distinct.rel->keys).list();
        const Cols present = Cols::of(compared.where([&](Col column) { return is_never_null(input, column); }));
        return !present.empty() && is_unique(input, present);
    };
    return is_proven(has_key) ? input : nullptr;
}

} // namespace

const Rule<Subtree> remove_distinct{RuleName("remove_distinct"), rewrite, Credit::when_applied};

} // namespace braid
