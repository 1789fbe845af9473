// Removes a left join that can neither add nor drop a row.
//   before: SELECT s.amount FROM sales s LEFT JOIN item i ON i.id = s.item_id
//   after:  SELECT s.amount FROM sales s
// Requires: only its own ON reads the joined side, and pins a unique key of it.
// Without the key, an item stored twice would repeat each of its sales.

#include "query/reliance.h"
#include "rules/key_joins.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

bool can_remove(const JoinBlock& block, int index) {
    const Member& member = block.region.members[index];
    if (member.kind != JoinKind::left)
        return false;
    if (shape_of(member.rel).is_volatile) // its effects would be lost
        return false;
    if (block.region.used_columns(block.needed, index).meets(outputs(member.rel)))
        return false;
    return matches_at_most_once(member);
}

// The last one first, as its ON may be all that reads an earlier one.
Rel* rewrite(const JoinBlock& block) {
    for (int index = block.region.members.size() - 1; index > 0; --index) {
        const int earlier_reliances = count_reliances();
        if (!can_remove(block, index))
            continue;
        // An imported key that proved this is confirmed at each run, but only if the left side is read at all.
        tie_reliances_to(block.region.members[0].rel, earlier_reliances);
        Region rest = block.region;
        rest.members.erase(index);
        return rest.assemble();
    }
    return nullptr;
}

} // namespace

const Rule<JoinBlock> remove_left_joins{RuleName("remove_left_joins"), rewrite, Credit::when_applied};

} // namespace braid
