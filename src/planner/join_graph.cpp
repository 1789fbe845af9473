#include "planner/join_graph.h"

#include "query/build.h"
#include "rules/branches.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid::planner {

JoinGraph::JoinGraph(const Region& region, Cols needed) : region_(region), needed_(needed) {
    const auto is_inner = [&](Col column) {
        return region.member_with(column) >= 0 && region.members[region.member_with(column)].kind == JoinKind::inner;
    };
    region_.conditions = {};
    for (Expr* condition : region.conditions) {
        const ColumnPair pair = as_identical_columns(condition);
        if (pair && is_inner(pair.left) && is_inner(pair.right))
            add_equality(pair);
        else
            region_.conditions.push(condition);
    }
    // A filter may be what keeps a join condition from failing, and must then come first.
    const bool joins_are_safe = !region.conditions.any([&](Expr* term) {
        return may_fail(term) && !columns_in(term).within(
                                     outputs(region.members[Max(region.member_with(columns_in(term).first()), 0)].rel));
    }) && !region.members.any([](const Member& member) {
        return member.on.any(may_fail) || !stands_alone(member.rel);
    });
    for (int index = 0; index < region_.members.size(); ++index) {
        Rel*& rel = region_.members[index].rel;
        for (const Cols equal : classes_)
            for (const Col column : (equal & outputs(rel)) - Cols::only(Max((equal & outputs(rel)).first(), 0)))
                region_.conditions.push(equals((equal & outputs(rel)).first(), column));

        // What a source cannot evaluate waits above the joins, so that it does not hold them back.
        Vec<Expr*> own = own_conditions(index);
        region_.conditions = region_.conditions.where([&](Expr* condition) { return !own.contains(condition); });
        rel = filter_at_sources(rel, own);
        while (joins_are_safe && region_.members[index].kind == JoinKind::inner && rel->op == Op::filter &&
               !is_remote(rel) && can_flatten(rel) && has_remote_branch(rel->input()) &&
               !rel->conditions.any([&](Expr* term) { return may_fail(term) && ships_with(term, rel->input()); })) {
            region_.conditions.append(rel->conditions);
            rel = rel->input();
        }
    }
}

void JoinGraph::add_equality(ColumnPair pair) {
    Cols joined = Cols::only(pair.left) | Cols::only(pair.right);
    for (int index = classes_.size() - 1; index >= 0; --index) {
        if (classes_[index].has(pair.left) || classes_[index].has(pair.right)) {
            joined |= classes_[index];
            classes_.erase(index);
        }
    }
    classes_.push(joined);
}

Vec<Expr*> JoinGraph::own_conditions(int index) const {
    const Cols all = region_.columns();
    const Member& member = members()[index];
    return region_.conditions.where([&](Expr* condition) {
        return member.kind == JoinKind::inner && columns_in(condition).meets(all) &&
               (columns_in(condition) & all).within(outputs(member.rel));
    });
}

Cols JoinGraph::used_apart_from_classes() const {
    return region_.used_columns(needed_);
}

// A column that is fetched anyway, if there is one.
Col JoinGraph::representative(Cols equal, const Rel* rel) const {
    const Cols own = equal & outputs(rel);
    if (own.size() < 2)
        return own.empty() ? 0 : own.first();
    const Cols used = own & used_apart_from_classes();
    return used.empty() ? own.first() : used.first();
}

Vec<Expr*> JoinGraph::equalities_between(const Rel* one, const Rel* other) const {
    Vec<Expr*> equalities;
    for (const Cols equal : classes_)
        if (equal.meets(outputs(one)) && equal.meets(outputs(other)))
            equalities.push(equals(representative(equal, one), representative(equal, other)));
    return equalities;
}

bool JoinGraph::are_connected(int one, int other) const {
    const Member& first = members()[one];
    const Member& second = members()[other];
    const auto spans = [&](Cols columns) {
        return columns.meets(outputs(first.rel)) && columns.meets(outputs(second.rel));
    };
    const auto joins = [&](const Expr* condition) { return spans(columns_in(condition)); };
    return one != other &&
           (classes_.any(spans) || region_.conditions.any(joins) || first.on.any(joins) || second.on.any(joins) ||
            shape_of(first.rel).free.meets(outputs(second.rel)) || shape_of(second.rel).free.meets(outputs(first.rel)));
}

bool JoinGraph::can_merge(int target, int other) const {
    const Member& into = members()[target];
    const Member& member = members()[other];
    const Cols elsewhere = region_.columns() - outputs(into.rel) - outputs(member.rel);
    if (!are_connected(target, other) || shape_of(into.rel).free.meets(region_.columns()) ||
        (columns_in(member.on) | shape_of(member.rel).free).meets(elsewhere))
        return false;
    // (a LEFT JOIN b) LEFT JOIN c is a LEFT JOIN (b LEFT JOIN c) if no c matches a missing b.
    return into.kind == JoinKind::inner ||
           (into.kind == JoinKind::left && member.kind == JoinKind::left && target < other &&
            member.on.any([&](Expr* term) { return rejects_nulls(term, outputs(into.rel)); }));
}

JoinPair JoinGraph::pair(int target, int other) const {
    Rel* into = members()[target].rel;
    JoinPair pair{into, members()[other], equalities_between(into, members()[other].rel)};
    const Cols both = outputs(into) | outputs(pair.other.rel);
    Region rest = region_;
    rest.conditions = {};
    const auto is_inside = [&](Expr* condition) {
        return (columns_in(condition) & region_.columns()).within(both) && columns_in(condition).meets(both);
    };
    const auto joins = [&](Expr* condition) {
        return is_inside(condition) && columns_in(condition).meets(outputs(into)) &&
               columns_in(condition).meets(outputs(pair.other.rel));
    };
    // A condition that may fail must not see the pairs of rows that another, left on the hub, would have rejected.
    const bool stay_together = region_.conditions.any(
        [&](Expr* condition) { return may_fail(condition) && joins(condition) && ships_with(condition, into); });
    for (Expr* condition : region_.conditions) {
        const bool moves =
            members()[target].kind == JoinKind::inner && is_inside(condition) &&
            (ships_with(condition, into) || (stay_together && joins(condition) && !is_volatile(condition)));
        (moves ? pair.conditions : rest.conditions).push(condition);
    }
    pair.needed = rest.used_columns(needed_, other);
    // The joins that remain need one column of each class.
    for (const Cols equal : classes_)
        if (equal.meets(both) && equal.meets(region_.columns() - both))
            pair.needed.add(representative(equal, equal.meets(outputs(into)) ? into : pair.other.rel));
    return pair;
}

JoinGraph JoinGraph::merged(int target, int other, const JoinPair& pair, Rel* result) const {
    JoinGraph graph = *this;
    graph.region_.conditions =
        region_.conditions.where([&](Expr* condition) { return !pair.conditions.contains(condition); });
    graph.region_.members[Min(target, other)] = {result, members()[target].kind, members()[target].on};
    graph.region_.members.erase(Max(target, other));
    return graph;
}

Vec<Expr*> JoinGraph::matching(int source, int target) const {
    const Member& from = members()[source];
    const Member& into = members()[target];
    if (from.kind == JoinKind::anti ||
        (from.kind == JoinKind::left && (into.kind == JoinKind::inner || target < source)))
        return {};
    if (from.kind == JoinKind::semi)
        return into.kind == JoinKind::inner ? from.on : Vec<Expr*>();
    if (into.kind == JoinKind::inner)
        return equalities_between(into.rel, from.rel) + region_.conditions;
    // The rows that a left join adds are not among the source's, yet `coalesce(c.id, 1) = s.customer_id` matches them.
    if (from.kind == JoinKind::left)
        return into.on.where([&](Expr* condition) { return rejects_nulls(condition, outputs(from.rel)); });
    // A column that is equal to one of the source's can stand for it.
    Vec<Def> renames;
    for (const Cols equal : classes_) {
        if (!equal.meets(outputs(from.rel)))
            continue;
        for (const Col column : equal - outputs(from.rel))
            renames.push({column, var(representative(equal, from.rel))});
    }
    return substitute(into.on, renames);
}

JoinGraph JoinGraph::filtered(int index) const {
    const Vec<Expr*> own = own_conditions(index);
    JoinGraph graph = with_member(index, filter(members()[index].rel, own));
    graph.region_.conditions = region_.conditions.where([&](Expr* condition) { return !own.contains(condition); });
    return graph;
}

JoinGraph JoinGraph::with_member(int index, Rel* rel) const {
    JoinGraph graph = *this;
    graph.region_.members[index].rel = rel;
    return graph;
}

Cols JoinGraph::used_of(int index) const {
    const Rel* rel = members()[index].rel;
    Cols used = used_apart_from_classes();
    for (const Cols equal : classes_)
        if (equal.meets(outputs(rel)) && equal.meets(region_.columns() - outputs(rel)))
            used.add(representative(equal, rel));
    return used & outputs(rel);
}

JoinGraph JoinGraph::around(int one, int other) const {
    JoinGraph part = *this;
    part.region_ = {{members()[Min(one, other)], members()[Max(one, other)]}};
    const Cols both = part.region_.columns();
    const Cols elsewhere = region_.columns() - both;
    const auto is_inside = [&](Expr* condition) {
        return columns_in(condition).meets(both) && !columns_in(condition).meets(elsewhere);
    };
    part.region_.conditions = region_.conditions.where(is_inside);
    part.region_.members[0] = {part.region_.members[0].rel};
    part.region_.members[1].on = part.region_.members[1].on.where(is_inside);
    part.classes_ = classes_.where([&](Cols equal) { return equal.meets(both); });
    part.needed_ = used_of(one) | used_of(other);
    return part;
}

Rel* JoinGraph::assemble() const {
    Region region = region_;
    if (members().size() == 1) {
        region.members[0].rel = project_at_sources(filter_at_sources(members()[0].rel, region.conditions), region.defs);
        return Region{region.members, {}, {}, region.rules}.assemble();
    }
    for (const Cols equal : classes_) {
        Col first = 0;
        for (const Member& member : members()) {
            const Col column = representative(equal, member.rel);
            if (column != 0 && first != 0)
                region.conditions.push(equals(first, column));
            first = first != 0 ? first : column;
        }
    }
    for (Member& member : region.members)
        if (member.kind == JoinKind::semi || member.kind == JoinKind::anti)
            member.rel = after_rule(deduplicate_early, {member.rel, columns_in(member.on) & outputs(member.rel)});
    return region.assemble();
}

} // namespace braid::planner
