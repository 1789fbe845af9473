#include "rules/region.h"

#include "query/subquery.h"

namespace braid {
namespace {

Vec<Expr*> over_members(const Vec<Expr*>& conditions, const Vec<Def>& defs) {
    Vec<Expr*> terms;
    for (Expr* condition : conditions) {
        Expr* rewritten = substitute(condition, defs);
        terms.append(rewritten == condition ? Vec<Expr*>{condition} : conjuncts(rewritten));
    }
    return terms;
}

void absorb(Region& region, Rel* rel, bool (*is_opaque)(const Rel*)) {
    check_stack_depth();
    if (!can_flatten(rel) || (is_opaque != nullptr && is_opaque(rel)))
        return region.members.push({substitute_free(rel, region.defs)});
    region.rules |= rel->rules;
    for (const Member& member : rel->op == Op::join ? members_of(rel) : Vec<Member>{{rel->input()}}) {
        if (member.kind == JoinKind::inner)
            absorb(region, member.rel, is_opaque);
        else
            region.members.push(
                {substitute_free(member.rel, region.defs), member.kind, over_members(member.on, region.defs)});
    }
    region.add_conditions(rel->conditions);
    const Vec<Def> defs = rel->defs.map([&](const Def& def) {
        Expr* value = substitute(def.value, region.defs);
        return Def{def.column, value == def.value ? value : fold(value)};
    });
    region.defs.append(defs);
}

} // namespace

Cols Region::columns() const {
    Cols all;
    for (const Member& member : members)
        all |= outputs(member.rel);
    return all;
}

Cols Region::used_columns(Cols needed, int without_member) const {
    Cols used = needed | columns_in(conditions);
    for (const Def& def : defs)
        if (needed.has(def.column))
            used |= columns_in(def.value);
    for (int index = 0; index < members.size(); ++index)
        if (index != without_member)
            used |= columns_in(members[index].on) | shape_of(members[index].rel).free;
    return used;
}

int Region::member_with(Col column) const {
    for (int index = 0; index < members.size(); ++index)
        if (outputs(members[index].rel).has(column))
            return index;
    return -1;
}

void Region::add_conditions(const Vec<Expr*>& more) {
    for (Expr* condition : over_members(more, defs))
        if (!contains_equal(conditions, condition))
            conditions.push(condition);
}

Rel* Region::assemble() const {
    return made_by(rules, project(join(members, conditions), defs));
}

bool can_flatten(const Rel* rel) {
    if (rel->op != Op::project)
        return (rel->op == Op::join || rel->op == Op::filter) && !rel->conditions.any(is_volatile);
    return rel->defs.all([](const Def& def) { return is_inlinable(def.value); });
}

Region flatten(Rel* rel, bool (*is_opaque)(const Rel*)) {
    Region region;
    absorb(region, rel, is_opaque);
    return region;
}

Region flatten_joins(Rel* rel) {
    return flatten(rel, [](const Rel* part) { return part->op == Op::filter && !can_flatten(part->input()); });
}

bool pull_up_correlation(Member& member, Cols outer) {
    if (!shape_of(member.rel).free.meets(outer))
        return true;
    Region region = flatten(member.rel);
    Vec<Expr*> on = member.on;
    if (member.kind != JoinKind::left) {
        on = over_members(on, region.defs);
        region.defs = {};
    }
    const auto is_correlated = [&](Expr* condition) { return columns_in(condition).meets(outer); };
    on.append(region.conditions.where(is_correlated));
    region.conditions = region.conditions.where([&](Expr* condition) { return !is_correlated(condition); });
    Rel* rel = region.assemble();
    if (shape_of(rel).free.meets(outer))
        return false;
    member.rel = rel;
    member.on = on;
    return true;
}

} // namespace braid
