// Makes a left join an inner one when a later condition discards the rows that it would add.
//   before: FROM sales s LEFT JOIN item i ON i.id = s.item_id WHERE i.price > 5
//   after:  FROM sales s, item i WHERE i.id = s.item_id AND i.price > 5
// Requires: the condition is not true when all columns of that side are null. `i.price IS NULL` is.

#include "query/expr.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

bool can_become_inner(const Member& member, const Vec<Expr*>& later) {
    if (member.kind != JoinKind::left)
        return false;
    if (member.on.any(is_volatile)) // among the block's conditions, it could be evaluated for other rows
        return false;
    return later.any([&](Expr* condition) { return rejects_nulls(condition, outputs(member.rel)); });
}

// Some full joins can be run only once they are reduced, as when their condition has no equality.
Rel* reduced_full_join(const Member& member, const Vec<Expr*>& later) {
    if (member.rel->op != Op::full_join)
        return nullptr;
    return run_rule(reduce_full_joins,
                    {.rel = member.rel, .above = member.kind == JoinKind::inner ? later : member.on});
}

// From the last member to the first, as the ON of a join that has become inner is a later condition for the others.
Rel* rewrite(const JoinBlock& block) {
    const auto is_outer = [](const Member& member) {
        return member.kind == JoinKind::left || member.rel->op == Op::full_join;
    };
    if (!block.region.members.any(is_outer))
        return nullptr;
    Region region = block.region;
    Vec<Expr*> later = region.conditions;
    bool has_reduced = false;
    for (int index = region.members.size() - 1; index >= 0; --index) {
        Member& member = region.members[index];
        if (Rel* reduced = reduced_full_join(member, later)) {
            member.rel = reduced;
            has_reduced = true;
        }
        if (member.kind == JoinKind::semi) // it too drops the rows that fail its ON
            later.append(member.on);
        if (!can_become_inner(member, later))
            continue;
        later.append(member.on);
        region.conditions.append(member.on);
        member = {member.rel};
        has_reduced = true;
    }
    return has_reduced ? region.joins() : nullptr;
}

} // namespace

const Rule<JoinBlock> reduce_outer_joins{RuleName("reduce_outer_joins"), rewrite, Credit::when_applied};

} // namespace braid
