#include "rules/key_joins.h"

#include "query/expr.h"
#include "query/facts.h"

extern "C" {
#include <catalog/pg_inherits.h>
}

namespace braid {
namespace {

// Whether it yields every row that a foreign key may refer to. Row security and predicates hide some.
bool is_whole_table(const Rel* rel) {
    if (rel->op == Op::view)
        return !any_rel(rel, [](const Rel* part) { return part->op == Op::barrier; });
    return (rel->op == Op::scan || rel->op == Op::local) && rel->table != nullptr && rel->unapplied.empty() &&
           rel->exprs.empty() && (rel->table->with_children || !has_subclass(rel->table->relid));
}

bool can_drop(const Region& region, int index, bool exactly_once, Vec<Expr*>& remaining) {
    const Member& member = region.members[index];
    Region rest = region;
    if (member.kind != JoinKind::left) {
        const KeyJoin found = key_join_to(region, index);
        if (!found.exists || !found.filters.empty() ||
            (member.kind == JoinKind::semi && member.on.size() != found.equalities.size()) ||
            !found.foreign_key.all([&](Col column) { return is_never_null(region.members[found.source].rel, column); }))
            return false;
        rest.conditions = rest.conditions.where([&](Expr* condition) { return !found.equalities.contains(condition); });
    } else if (exactly_once && !matches_at_most_once(member)) {
        return false;
    }
    if (rest.used_columns({}, index).meets(outputs(member.rel)))
        return false;
    remaining = rest.conditions;
    return true;
}

} // namespace

bool matches_at_most_once(const Member& member) {
    return is_unique(member.rel, pinned_by(member.on, outputs(member.rel)), member.on);
}

KeyJoin key_join_to(const Region& region, int index) {
    const Member& member = region.members[index];
    const Rel* table = member.rel->op == Op::filter ? member.rel->input() : member.rel;
    if ((member.kind != JoinKind::inner && member.kind != JoinKind::semi) || !is_whole_table(table))
        return {};
    const Vec<Expr*> conditions =
        (member.kind == JoinKind::inner ? region.conditions : member.on).where([&](Expr* condition) {
            return columns_in(condition).meets(outputs(table));
        });
    const Cols read = columns_in(conditions);
    for (int source = 0; source < region.members.size(); ++source) {
        if (source == index || region.members[source].kind != JoinKind::inner ||
            !read.meets(outputs(region.members[source].rel)))
            continue;
        KeyJoin found{.source = source, .filters = member.rel->conditions};
        for (Expr* condition : conditions) {
            const ColumnPair pair = as_equal_columns(condition).from(outputs(table)).reversed();
            if (outputs(region.members[source].rel).has(pair.left) && !found.key.contains(pair.right)) {
                found.foreign_key.push(pair.left);
                found.key.push(pair.right);
                found.equalities.push(condition);
            }
        }
        found.exists = !found.key.empty() && (member.kind == JoinKind::semi || is_unique(table, Cols::of(found.key))) &&
                       references(region.members[source].rel, found.foreign_key, table->table->relid,
                                  found.key.map([&](Col column) { return origin_of(table, column); }));
        if (found.exists)
            return found;
    }
    return {};
}

bool keeps_rows_of(Region region, int index, bool exactly_once) {
    const Rel* kept = region.members[index].rel;
    if (region.members[index].kind != JoinKind::inner || !shape_of(kept).free.empty())
        return false;
    for (int other = region.members.size() - 1; other >= 0; --other) {
        if (region.members[other].rel != kept && can_drop(region, other, exactly_once, region.conditions)) {
            region.members.erase(other);
            other = region.members.size();
        }
    }
    return region.members.size() == 1 && region.conditions.empty();
}

} // namespace braid
