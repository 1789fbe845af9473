#include "query/unify.h"

#include "query/subquery.h"

namespace braid {
namespace {

bool is_same_table(const Table* table, const Table* other) {
    if (table == nullptr || other == nullptr)
        return table == other;
    return table->relid == other->relid && table->role == other->role && table->with_children == other->with_children;
}

// Everything but expressions and columns.
bool is_same_operator(const Rel* rel, const Rel* other) {
    const bool reads_result = rel->op == Op::shared || rel->op == Op::sent;
    return rel->op == other->op && rel->op != Op::recursion && rel->op != Op::work_table && rel->op != Op::fragments &&
           rel->inputs.size() == other->inputs.size() && rel->kinds == other->kinds &&
           rel->defs.size() == other->defs.size() && rel->conditions.size() == other->conditions.size() &&
           rel->sets.size() == other->sets.size() && is_same_table(rel->table, other->table) &&
           rel->row_count == other->row_count && rel->operation == other->operation &&
           rel->keeps_duplicates == other->keeps_duplicates && rel->with_ties == other->with_ties &&
           rel->is_partial == other->is_partial && equal(rel->frame, other->frame) &&
           (rel->table != nullptr || equal(rel->entry, other->entry)) &&
           (!reads_result || are_same_subqueries(rel->id, other->id));
}

} // namespace

Expr* Unifier::translated(Expr* expr) const {
    return substitute(expr, renames);
}

Col Unifier::translated(Col column) const {
    const Expr* renamed = definition_of(renames, column);
    return renamed != nullptr ? as_column(renamed) : column;
}

bool Unifier::is_same(const Expr* expr, Expr* other) const {
    if (expr == nullptr || other == nullptr)
        return expr == other;
    const Vec<int> own = subqueries_in(expr).list();
    return equal(expr, own.empty() ? translated(other) : replace_nodes(translated(other), [&](Node* node) -> Expr* {
                     const SubPlan* use = AS(SubPlan, node);
                     const Vec<int> same =
                         use != nullptr ? own.where([&](int id) { return are_same_subqueries(id, use->plan_id); })
                                        : Vec<int>();
                     if (same.empty())
                         return nullptr;
                     SubPlan* copy = shallow_copy(use);
                     copy->plan_id = same[0];
                     return expr_of(copy);
                 }));
}

bool Unifier::are_same(const Vec<Expr*>& exprs, const Vec<Expr*>& others) const {
    if (exprs.size() != others.size())
        return false;
    for (int index = 0; index < exprs.size(); ++index)
        if (!is_same(exprs[index], others[index]))
            return false;
    return true;
}

bool Unifier::are_same(const Vec<Key>& keys, const Vec<Key>& others) const {
    return keys == others.map([&](Key key) {
        key.column = translated(key.column);
        return key;
    });
}

// The branches of a union name a column again, and must then agree.
bool Unifier::pair(Col column, Col other) {
    if (definition_of(renames, other) == nullptr)
        renames.push({other, var(column)});
    const ColumnType type = type_of(column);
    return translated(other) == column && type.type == type_of(other).type &&
           type.collation == type_of(other).collation;
}

Rel* Unifier::unify_columns(Rel* rel, const Rel* other) {
    const bool reads_result = rel->op == Op::shared || rel->op == Op::sent;
    if (other->origins.empty() && rel->columns.size() != other->columns.size() && rel->table == nullptr &&
        !reads_result)
        return nullptr;
    for (int index = 0; index < other->columns.size(); ++index) {
        int origin = other->origins.empty() ? 0 : other->origins[index];
        if (reads_result)
            origin = subquery_at(rel->id)->columns[subquery_at(other->id)->columns.index_of(origin)];
        Col column = other->origins.empty() ? rel->columns[index] : column_at(rel, origin);
        if (column == 0 && (rel->op == Op::view || rel->op == Op::sent))
            return nullptr;
        if (column == 0) {
            rel = edit(rel);
            rel->columns.push(column = translated(other->columns[index]));
            rel->origins.push(origin);
        }
        if (!pair(column, other->columns[index]))
            return nullptr;
    }
    return rel;
}

Rel* Unifier::unify(Rel* rel, const Rel* other) {
    check_stack_depth();
    if (!is_same_operator(rel, other) || shape_of(rel).is_volatile)
        return nullptr;
    Vec<Rel*> inputs;
    for (int index = 0; index < rel->inputs.size(); ++index) {
        inputs.push(unify(rel->inputs[index], other->inputs[index]));
        if (inputs.back() == nullptr)
            return nullptr;
    }
    Rel* result = unify_columns(with_inputs(rel, inputs), other);
    if (result == nullptr || !are_same(rel->conditions, other->conditions))
        return nullptr;
    if (rel->op != Op::sent && !are_same(rel->exprs, other->exprs))
        return nullptr;
    if (!are_same(rel->keys, other->keys) || !are_same(rel->order, other->order))
        return nullptr;
    for (int index = 0; index < rel->ons.size(); ++index)
        if (!are_same(rel->ons[index], other->ons[index]))
            return nullptr;
    for (int index = 0; index < rel->sets.size(); ++index) {
        const Vec<Col> keys = other->sets[index].list().map([&](Col key) { return translated(key); });
        if (rel->sets[index] != Cols::of(keys))
            return nullptr;
    }
    for (int index = 0; index < rel->defs.size(); ++index) {
        if (!is_same(rel->defs[index].value, other->defs[index].value))
            return nullptr;
        if (!pair(rel->defs[index].column, other->defs[index].column))
            return nullptr;
    }
    return result;
}

bool are_same_subqueries(int id, int other_id) {
    const Subquery* one = subquery_at(id);
    const Subquery* other = subquery_at(other_id);
    if (id == other_id || one->rel->op != other->rel->op || one->columns.size() != other->columns.size())
        return id == other_id;
    const uint64 key = (static_cast<uint64>(workspace->epoch) << 48) | (static_cast<uint64>(id) << 24) | other_id;
    return workspace->same_subqueries.get(key, [&] {
        Unifier unifier;
        return one->is_shared == other->is_shared && one->is_keys == other->is_keys &&
               one->only_gates == other->only_gates && stands_alone(one->rel) && stands_alone(other->rel) &&
               unifier.unify(one->rel, other->rel) != nullptr &&
               one->columns ==
                   other->columns.map([&](Col column) { return as_column(unifier.translated(var(column))); });
    });
}

} // namespace braid
