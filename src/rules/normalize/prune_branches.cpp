// Drops a table none of whose rows can pass the conditions.
//   before: sales_lake (sold_on < '2026-01-01') WHERE extract(year FROM sold_on) = 2026
//   after:  no rows
// Requires: the proof needs no value that is known only at execution, as a plan may be cached and run again with
// another. For those, see gate_branches.

#include "query/bounds.h"
#include "query/expr.h"
#include "query/partitions.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

Rel* rewrite(const FilteredTable& table) {
    const auto contradicts = [&] {
        const Vec<Expr*> bounds = relied_bounds(table.leaf, columns_in(table.conditions), FactUse::skips);
        return is_contradiction(bounds, table.conditions, outputs(table.leaf), table.is_branch);
    };
    if (!is_proven(contradicts))
        return nullptr;
    note_pruned(table.leaf);
    return no_rows(outputs(table.leaf));
}

} // namespace

const Rule<FilteredTable> prune_branches{RuleName("prune_branches"), rewrite, Credit::when_applied};

Rel* unpruned_branches(const Rel* table, const Vec<Expr*>& conditions) {
    const int pruned_before = list_length(workspace->pruned);
    Rel* branches = expand_table(table, is_enabled(prune_branches.name) ? conditions : Vec<Expr*>());
    if (list_length(workspace->pruned) > pruned_before)
        note_fired(prune_branches.name);
    return branches;
}

void note_pruned(const Rel* rel) {
    each_rel(rel, [](const Rel* part) {
        if (part->table == nullptr || part->op == Op::view)
            return;
        workspace->pruned = lappend_oid(workspace->pruned, part->table->relid);
        if (is_enabled(prune_branches.name)) // a condition that folds to false needs no rule
            note_fired(prune_branches.name);
    });
}

} // namespace braid
