// Which operators a condition may pass on its way to the tables.

#include "query/facts.h"
#include "query/subquery.h"

extern "C" {
#include <optimizer/clauses.h>
}

namespace braid {
namespace {

// Whether the condition gives one answer for all rows that the keys do not tell apart.
bool is_same_within_groups(const Expr* condition, Cols columns, Cols keys) {
    if (!columns.within(keys))
        return false;
    if (columns.list().all(has_exact_equality) || keys_in(condition) != nullptr)
        return true;
    const Comparison comparison = as_comparison(condition, columns);
    const Col column = comparison ? as_relabeled_column(comparison.left) : 0;
    return column != 0 && comparison.collation == type_of(column).collation;
}

bool is_leakproof(const Expr* condition) {
    const bool is_keys = keys_in(condition) != nullptr;
    return columns_in(condition).empty() ||
           !contain_leaked_vars(is_keys ? AS(SubPlan, condition)->testexpr : node_of(condition));
}

// Keys may filter every column that the join makes equal to theirs.
Vec<Expr*> copied_keys(const Vec<Expr*>& conditions, const Vec<Expr*>& equalities, Cols targets) {
    Vec<Expr*> copies;
    for (Expr* condition : conditions.where([](Expr* term) { return keys_in(term) != nullptr; })) {
        for (const Expr* equality : equalities) {
            const ColumnPair pair = as_identical_columns(equality);
            for (const auto& [from, to] : {pair, pair.reversed()})
                if (pair && targets.has(to) && columns_in(condition) == Cols::only(from) && !targets.has(from))
                    copies.push(substitute(condition, {{from, var(to)}}));
        }
    }
    return copies;
}

Rel* restricted_join(Rel* rel, const Vec<Expr*>& all_conditions) {
    Vec<Rel*> inputs = rel->inputs;
    Vec<Expr*> conditions = all_conditions;
    for (int index = 0; index < inputs.size(); ++index) {
        const Cols own = outputs(inputs[index]);
        const bool is_inner = rel->kinds[index] == JoinKind::inner;
        const auto is_own = [&](Expr* condition) {
            return is_inner && (columns_in(condition) & outputs(rel)).within(own);
        };
        inputs[index] = restricted(inputs[index],
                                   conditions.where(is_own) +
                                       copied_keys(all_conditions, is_inner ? rel->conditions : rel->ons[index], own));
        conditions = conditions.where([&](Expr* condition) { return !is_own(condition); });
    }
    return filter(with_inputs(rel, inputs), conditions);
}

} // namespace

bool lets_through(const Rel* rel, const Expr* condition) {
    if (is_volatile(condition))
        return false;
    const Cols columns = columns_in(condition) & outputs(rel);
    switch (rel->op) {
    case Op::filter:
        return !rel->conditions.any(is_volatile);
    case Op::expand:
        return !columns.meets(columns_of(rel->defs)) && !shape_of(rel).is_volatile;
    case Op::aggregate:
        if (!rel->sets.empty() && may_fail(condition)) // PostgreSQL may first drop the group by another condition
            return false;
        return !rel->keys.empty() && is_same_within_groups(condition, columns, columns_of(rel->keys)) &&
               rel->sets.all([&](Cols set) { return !set.empty() && columns.within(set); });
    case Op::window:
    case Op::distinct_on:
    case Op::set_operation:
        return is_same_within_groups(condition, columns, columns_of(rel->keys));
    case Op::sort:
        return !rel->has_limit() || columns.empty();
    case Op::barrier:
        return is_leakproof(condition);
    case Op::view:
    case Op::union_all:
        return true;
    default:
        return false;
    }
}

Rel* restricted(Rel* rel, const Vec<Expr*>& conditions) {
    if (conditions.empty())
        return rel;
    if (rel->op == Op::join)
        return restricted_join(rel, conditions);
    // Keys are optional, and of no use on rows that come from the hub.
    if (rel->op == Op::sent || rel->op == Op::shared)
        return filter(rel, conditions.where([](Expr* condition) { return keys_in(condition) == nullptr; }));
    if (rel->op == Op::filter && rel->input()->op == Op::scan && !rel->conditions.any(is_volatile)) {
        Rel* merged = edit(rel);
        merged->conditions.append(conditions);
        return merged;
    }
    Vec<Expr*> below;
    Vec<Expr*> above;
    for (Expr* condition : conditions) {
        Expr* moved = rel->op == Op::project ? substitute(condition, rel->defs) : condition;
        if (rel->op == Op::project ? !is_volatile(moved) && !has_correlated_subquery(moved)
                                   : lets_through(rel, condition))
            below.push(moved);
        else
            above.push(condition);
    }
    return filter(map_inputs(rel, [&](Rel* input) { return restricted(input, below); }), above);
}

} // namespace braid
