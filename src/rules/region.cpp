#include "rules/region.h"

#include <functional>

#include "query/build.h"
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

// The value of a column of a left join's right side, as it can be computed after the join: null for want of a match.
// Null if nothing tells whether there was one.
Expr* after_left_join(Expr* value, Cols right, const Vec<Expr*>& on) {
    if (is_null_without(value, right))
        return value;
    for (const Col column : columns_in(on) & right)
        if (on.any([&](Expr* term) { return rejects_nulls(term, Cols::only(column)); }))
            return choose(is_not_null(var(column)), value);
    return nullptr;
}

void absorb(Region& region, Rel* rel, bool (*is_opaque)(const Rel*)) {
    check_stack_depth();
    if (!can_flatten(rel) || (is_opaque != nullptr && is_opaque(rel)))
        return region.members.push({substitute_free(rel, region.defs)});
    region.rules |= rel->rules;
    const Vec<Member> members = rel->op == Op::join ? members_of(rel) : Vec<Member>{{rel->input()}};
    for (const Member& member : members) {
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

Rel* Region::joins() const {
    return join_node(members, conditions);
}

void Region::set_joins(const Rel* joins) {
    members = members_of(joins);
    conditions = joins->conditions;
}

bool rewrite_joins(const Rule<JoinBlock>& rule, Region& region, bool may_move_correlated) {
    const Rel* joins = run_rule(rule, {region, region.columns(), may_move_correlated});
    if (joins != nullptr)
        region.set_joins(joins);
    return joins != nullptr;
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

void postpone_failures(Region& region) {
    for (Member& member : region.members) {
        if (member.kind != JoinKind::left || member.rel->op != Op::project)
            continue;
        Region right = flatten(member.rel);
        const Vec<Expr*> on = over_members(member.on, right.defs);
        Vec<Def> late;
        for (const Def& def : right.defs)
            if (Expr* value = may_fail(def.value) ? after_left_join(def.value, right.columns(), on) : nullptr)
                late.push({def.column, labeled_as(def.column, value)});
        if (late.empty())
            continue;
        const auto is_late = [&](const Def& def) { return columns_of(late).has(def.column); };
        const Vec<Def> early = right.defs.where(is_late);
        right.defs = right.defs.where(std::not_fn(is_late));
        member.on = over_members(member.on, early);
        member.rel = right.assemble();
        for (Member& reader : region.members) {
            reader.rel = substitute_free(reader.rel, late);
            reader.on = over_members(reader.on, late);
        }
        region.conditions = over_members(region.conditions, late);
        for (Def& def : region.defs)
            def.value = substitute(def.value, late);
        region.defs.append(late);
    }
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
    const auto would_fail_early = [&](const Def& def) {
        return may_fail(def.value) && after_left_join(def.value, region.columns(), on) == nullptr;
    };
    if (region.defs.any(would_fail_early))
        return false;
    Rel* rel = region.assemble();
    if (shape_of(rel).free.meets(outer))
        return false;
    member.rel = rel;
    member.on = on;
    return true;
}

} // namespace braid
