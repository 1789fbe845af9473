// Removes an inner or semi join that a foreign key proves to find a match.
//   before: SELECT s.amount, i.id FROM sales s JOIN item i ON i.id = s.item_id
//   after:  SELECT s.amount, s.item_id FROM sales s WHERE s.item_id IS NOT NULL
// Requires: nothing of the table is read or filtered but its key, and all its rows are visible.
// A null foreign key matches nothing, so the filter remains.

#include "query/build.h"
#include "query/facts.h"
#include "query/reliance.h"
#include "query/subquery.h"
#include "rules/key_joins.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

bool try_to_remove(Region& region, int index, Cols needed) {
    const KeyJoin found = key_join_to(region, index);
    if (!found.exists)
        return false;
    const Member removed = region.members[index];
    const auto is_kept = [&](Expr* condition) { return !found.equalities.contains(condition); };
    Region rest = region;
    rest.members.erase(index);
    rest.conditions = (region.conditions + removed.on + found.filters).where(is_kept);

    Vec<Def> replacements;
    for (int position = 0; position < found.key.size(); ++position)
        if (as_identical_columns(found.equalities[position]))
            replacements.push({found.key[position], var(found.foreign_key[position])});
    if (!(rest.used_columns(needed) & outputs(removed.rel)).within(columns_of(replacements)) ||
        found.filters.any(is_volatile))
        return false;

    const Vec<Expr*> conditions = substitute(std::exchange(rest.conditions, {}), replacements);
    rest.add_conditions(conditions);
    for (const Col column : found.foreign_key)
        if (!is_never_null(region.members[found.source].rel, column))
            rest.add_conditions({is_not_null(var(column))});
    for (Member& member : rest.members)
        member = {substitute_free(member.rel, replacements), member.kind, substitute(member.on, replacements)};
    rest.defs.append(replacements);

    // Joins that read the removed table now read the source, which must come before them.
    const Member source = rest.members[found.source - (found.source > index ? 1 : 0)];
    if (found.source > index) {
        if (shape_of(source.rel).free.meets(region.columns()))
            return false;
        rest.members.erase(found.source - 1);
        rest.members = Vec<Member>{source} + rest.members;
    }
    region = rest;
    return true;
}

} // namespace

bool remove_inner_joins(Region& region, Cols needed) {
    for (int index = region.members.size() - 1; index >= 0 && is_enabled(Rule::remove_inner_joins); --index) {
        if (tentatively([&] { return try_to_remove(region, index, needed); })) {
            note_fired(Rule::remove_inner_joins);
            return true;
        }
    }
    return false;
}

} // namespace braid
