// Walks down the tree with the conditions that hold above, and applies the rules that depend on them.

#include "query/bounds.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/gates.h"
#include "query/subquery.h"
#include "rules/normalize/normalize.h"

extern "C" {
#include <optimizer/optimizer.h>
}

namespace braid {
namespace {

struct Descent {
    Stage stage;
    bool is_branch = false;
};

Rel* push(Rel* rel, const Vec<Expr*>& conditions, Descent descent);

template <typename Test> Vec<Expr*> take(Vec<Expr*>& conditions, Test test) {
    Vec<Expr*> taken = conditions.where(test);
    conditions = conditions.where([&](Expr* condition) { return !taken.contains(condition); });
    return taken;
}

// Without what either list makes needless in the other, so that the source can use an index for a plain range.
//   (d IS NULL OR d < '2026-01-01') with d >= '2025-01-01'  becomes  d < '2026-01-01' AND d >= '2025-01-01'
Vec<Expr*> with_bounds(const Vec<Expr*>& bounds, const Vec<Expr*>& conditions) {
    List* known = list_from(conditions.where([](Expr* condition) { return !is_volatile(condition); }));
    Vec<Expr*> needed;
    for (Expr* bound : bounds) {
        const NullTest* test = AS(NullTest, bound);
        const bool is_covered =
            test != nullptr && test->nulltesttype == IS_NOT_NULL && as_column(test->arg) != 0 &&
            bounds.any([&](Expr* other) { return !IsA(other, NullTest) && rejects_nulls(other, columns_in(bound)); });
        if (is_covered || (known != NIL && predicate_implied_by(list_of(bound), known, false)))
            continue;
        const Vec<Expr*> arms = is_orclause(bound) ? vec_of<Expr>(AS(BoolExpr, bound)->args) : Vec<Expr*>();
        const Vec<Expr*> possible =
            arms.where([&](Expr* arm) { return !predicate_refuted_by(list_of(arm), known, true); });
        needed.append(possible.size() == arms.size() ? Vec<Expr*>{bound} : conjuncts(any_of(possible)));
    }
    return needed + conditions.where([&](Expr* condition) {
        return needed.empty() || is_volatile(condition) ||
               !predicate_implied_by(list_of(condition), list_from(needed), false);
    });
}

// A needless condition would be counted in every estimate, here and at the source.
//   year IN (2025, 2026) AND year = 2026  becomes  year = 2026
Vec<Expr*> without_implied(Vec<Expr*> conditions) {
    if (conditions.size() < 2)
        return conditions;
    for (Expr* equality :
         conditions.where([](Expr* term) { return as_comparison(term).is_equality() && !is_volatile(term); }))
        if (conditions.contains(equality))
            conditions = conditions.where([&](Expr* term) {
                return term == equality || !(columns_in(term) == columns_in(equality)) || is_volatile(term) ||
                       !predicate_implied_by(list_of(term), list_of(equality), false);
            });
    return conditions;
}

Rel* push_to_table(Rel* leaf, const Vec<Expr*>& conditions, Descent descent) {
    if (Rel* nothing = run_rule(prune_branches, {leaf, conditions, descent.is_branch}))
        return nothing;
    if (descent.stage == Stage::declared || leaf->unapplied.empty())
        return filter(leaf, without_implied(conditions));
    Rel* applied = edit(leaf);
    applied->unapplied = {};
    return filter(applied, with_bounds(leaf->unapplied, without_implied(conditions)));
}

Rel* without_views(Rel* rel) {
    if (rel->op == Op::view)
        return without_views(rel->input());
    return can_flatten(rel) ? map_inputs(rel, without_views) : rel;
}

void settle(Region& region, Stage stage) {
    // SELECT without FROM joins to anything without a trace.
    if (region.members.size() > 1 && region.members[1].kind == JoinKind::inner &&
        region.members[0].rel->op == Op::values && region.members[0].rel->row_count == 1 &&
        region.members[0].rel->columns.empty())
        region.members.erase(0);
    rewrite_joins(join_subqueries, region);
    Cols earlier;
    for (Member& member : region.members) {
        if (member.kind != JoinKind::inner)
            pull_up_correlation(member, earlier);
        earlier |= outputs(member.rel);
    }
    postpone_failures(region);
    if (rewrite_joins(reduce_outer_joins, region)) {
        region = flatten(region.assemble());
        return settle(region, stage);
    }
    rewrite_joins(infer_filters, region, stage == Stage::decorrelated);
}

Rel* push_to_region(Rel* rel, const Vec<Expr*>& conditions, Descent descent) {
    Region region = flatten(descent.stage != Stage::declared ? without_views(rel) : rel);
    region.add_conditions(conditions);
    settle(region, descent.stage);

    const Cols all = region.columns();
    for (Member& member : region.members)
        if (member.kind == JoinKind::semi)
            region.add_conditions(take(member.on, [&](Expr* term) {
                return !columns_in(term).meets(outputs(member.rel)) && !is_volatile(term);
            }));
    // What reads none of the members goes to each, so that none of their servers is contacted in vain.
    const Vec<Expr*> gates = take(
        region.conditions, [&](Expr* term) { return !columns_in(term).meets(all) && !has_correlated_subquery(term); });
    bool is_empty = false;
    for (Member& member : region.members) {
        const auto is_own = [&](Expr* term) {
            return (columns_in(term) & all).within(outputs(member.rel)) && !is_volatile(term);
        };
        member.rel =
            push(member.rel,
                 member.kind == JoinKind::inner ? gates + take(region.conditions, is_own) : take(member.on, is_own),
                 descent);
        is_empty |= member.rel->is_empty() && (member.kind == JoinKind::inner || member.kind == JoinKind::semi);
    }
    region.members = region.members.where(
        [](const Member& member) { return member.kind != JoinKind::anti || !member.rel->is_empty(); });
    return is_empty ? no_rows(outputs(rel)) : region.assemble();
}

bool yields_nothing(const Rel* rel) {
    if (const Const* count = rel->op == Op::sort ? AS(Const, rel->count()) : nullptr;
        count != nullptr && count->constvalue == 0)
        return true;
    if (rel->inputs.empty() || !rel->input()->is_empty() || rel->op == Op::full_join)
        return false;
    return rel->op != Op::aggregate || (!rel->keys.empty() && !rel->sets.any([](Cols set) { return set.empty(); }));
}

Rel* push_through(Rel* rel, Vec<Expr*> conditions, Descent descent) {
    const Vec<Expr*> below = take(conditions, [&](Expr* condition) {
        if (descent.stage != Stage::decorrelated && !columns_in(condition).within(outputs(rel)))
            return false;
        if (rel->op == Op::project)
            return !columns_in(condition).meets(columns_of(rel->defs));
        // A copy in each branch would be decorrelated in each.
        return lets_through(rel, condition) && rel->op != Op::view &&
               (rel->inputs.size() == 1 || !has_correlated_subquery(condition));
    });
    descent.is_branch |= rel->op == Op::union_all;
    workspace->has_branches |= descent.is_branch;
    if (yields_nothing(rel))
        return no_rows(outputs(rel));
    Rel* result = map_inputs(rel, [&](Rel* input) { return push(input, below, descent); });
    // One row has no ties, and PostgreSQL's shortcut for min and max fails under WITH TIES.
    if (result->with_ties && has_at_most_one_row(result->input()))
        result = sort(result->input(), result->order, result->offset(), result->count());
    if (rel->op == Op::union_all)
        result = union_all(result->inputs, outputs(rel));
    return yields_nothing(result) ? no_rows(outputs(rel)) : filter(result, conditions);
}

Rel* push(Rel* rel, const Vec<Expr*>& conditions, Descent descent) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (conditions.any(is_never_true)) {
        note_pruned(rel);
        return no_rows(outputs(rel));
    }
    if (can_flatten(rel))
        return push_to_region(rel, conditions, descent);
    switch (rel->op) {
    case Op::table:
        return push(with_replicas(unpruned_branches(rel, conditions)), conditions, descent);
    case Op::scan:
    case Op::local:
        return push_to_table(rel, conditions, descent);
    case Op::view:
        return descent.stage != Stage::declared ? push(rel->input(), conditions, descent)
                                                : push_through(rel, conditions, descent);
    case Op::filter:
    case Op::join: {
        // Volatile conditions stay where they were written. The others may go first, as in PostgreSQL.
        Rel* steady = edit(rel);
        const Vec<Expr*> changing = take(steady->conditions, is_volatile);
        return filter(push(steady, conditions, descent), changing);
    }
    case Op::aggregate:
        return push_through(after_rule(prune_grouping_sets, {.rel = rel, .above = conditions}), conditions, descent);
    case Op::full_join:
        if (Rel* reduced = run_rule(reduce_full_joins, {.rel = rel, .above = conditions}))
            return push(reduced, conditions, descent);
        [[fallthrough]];
    default:
        return push_through(rel, conditions, descent);
    }
}

void push_in_subqueries(const Rel* rel, Stage stage, NumberSet& done) {
    for (const int id : shape_of(rel).subqueries) {
        if (done.has(id))
            continue;
        done.add(id);
        replace_plan(subquery_at(id), push(subquery_at(id)->rel, {}, {stage}));
        push_in_subqueries(subquery_at(id)->rel, stage, done);
    }
}

} // namespace

Rel* push_conditions(Rel* root, Stage stage) {
    Rel* result = push(root, {}, {stage});
    NumberSet done;
    push_in_subqueries(result, stage, done);
    return result;
}

} // namespace braid
