// Drops a table none of whose rows can pass the conditions.
//   before: sales_lake (sold_on < '2026-01-01') WHERE extract(year FROM sold_on) = 2026
//   after:  no rows
// Requires: the proof needs no value that is known only at execution. For those, see gate_branches.

#include "query/bounds.h"
#include "query/expr.h"
#include "rules/normalize/normalize.h"

namespace braid {

Rel* prune_branch(const Rel* leaf, const Vec<Expr*>& conditions, bool is_branch) {
    const auto contradicts = [&] {
        const Vec<Expr*> bounds = relied_bounds(leaf, columns_in(conditions), Purpose::skips);
        return is_contradiction(bounds, conditions, outputs(leaf), is_branch);
    };
    if (!is_enabled(Rule::prune_branches) || !is_proven(contradicts))
        return nullptr;
    note_pruned(leaf);
    return no_rows(outputs(leaf));
}

void note_pruned(const Rel* rel) {
    each_rel(rel, [](const Rel* part) {
        if (part->table != nullptr && part->op != Op::view) {
            workspace->pruned = lappend_oid(workspace->pruned, part->table->relid);
            if (is_enabled(Rule::prune_branches)) // a condition that folds to false needs no rule
                note_fired(Rule::prune_branches);
        }
    });
}

} // namespace braid
