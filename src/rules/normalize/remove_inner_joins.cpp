// Removes an inner or semi join that a foreign key proves to find a match.
//   before: SELECT s.amount, i.id FROM sales s JOIN item i ON i.id = s.item_id
//   after:  SELECT s.amount, s.item_id FROM sales s WHERE s.item_id IS NOT NULL
// Requires: nothing of the table is read or filtered but its key, and all its rows are visible. Under row security, a
// sale of a hidden item would have to go. A null foreign key matches nothing, so the filter remains.

#include "query/build.h"
#include "query/facts.h"
#include "query/reliance.h"
#include "query/subquery.h"
#include "rules/key_joins.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

// The foreign key's columns that can stand for the key's. An equal one may not: 1.0 refers to 1.00, but prints apart.
Vec<Def> replacements_for_key(const KeyJoin& found) {
    Vec<Def> replacements;
    for (int position = 0; position < found.key.size(); ++position)
        if (as_identical_columns(found.equalities[position]))
            replacements.push({found.key[position], var(found.foreign_key[position])});
    return replacements;
}

Rel* without_member(const JoinBlock& block, int index) {
    const Region& region = block.region;
    const int earlier_reliances = count_reliances();
    const KeyJoin found = key_join_to(region, index);
    if (!found.exists)
        return nullptr;
    if (found.filters.any(is_volatile)) // it would be evaluated for each sale, not for each item
        return nullptr;

    const Member& removed = region.members[index];
    const auto is_kept = [&](Expr* condition) { return !found.equalities.contains(condition); };
    Region rest = region;
    rest.members.erase(index);
    rest.conditions = (region.conditions + removed.on + found.filters).where(is_kept);
    const Vec<Def> replacements = replacements_for_key(found);
    const Cols still_read = rest.used_columns(block.needed) & outputs(removed.rel);
    if (!still_read.within(columns_of(replacements)))
        return nullptr;

    const Vec<Expr*> conditions = substitute(rest.conditions, replacements);
    rest.conditions = {};
    rest.add_conditions(conditions);
    const Rel* referring = region.members[found.source].rel;
    for (const Col column : found.foreign_key)
        if (!is_never_null(referring, column))
            rest.add_conditions({is_not_null(var(column))});
    // An imported foreign key is confirmed at each run, but only if the referring table is read at all.
    tie_reliances_to(referring, earlier_reliances);
    for (Member& member : rest.members)
        member = {substitute_free(member.rel, replacements), member.kind, substitute(member.on, replacements)};
    rest.defs.append(replacements);
    if (found.source < index)
        return rest.assemble();

    // Joins that read the removed table now read the referring one, which must therefore come before them.
    const Member moved = rest.members[found.source - 1];
    if (shape_of(moved.rel).free.meets(region.columns())) // LATERAL
        return nullptr;
    rest.members.erase(found.source - 1);
    rest.members = Vec<Member>{moved} + rest.members;
    return rest.assemble();
}

Rel* rewrite(const JoinBlock& block) {
    for (int index = block.region.members.size() - 1; index >= 0; --index)
        if (Rel* rest = tentatively([&] { return without_member(block, index); }))
            return rest;
    return nullptr;
}

} // namespace

const Rule<JoinBlock> remove_inner_joins{RuleName("remove_inner_joins"), rewrite, Credit::when_applied};

} // namespace braid
