#include "query/rel.h"

#include "query/expr.h"
#include "query/workspace.h"

extern "C" {
#include <parser/parse_oper.h>
}

namespace braid {
namespace {

Cols outputs_of(const Rel* rel) {
    switch (rel->op) {
    case Op::aggregate:
        return columns_of(rel->keys) | columns_of(rel->defs);
    case Op::set_operation:
        return columns_of(rel->keys);
    case Op::view:
    case Op::recursion:
        return Cols::of(rel->columns);
    case Op::union_all: {
        Cols common = outputs(rel->input());
        for (const Rel* branch : rel->inputs)
            common = common & outputs(branch);
        return common;
    }
    default:
        Cols all = Cols::of(rel->columns) | columns_of(rel->defs);
        for (int index = 0; index < rel->inputs.size(); ++index)
            if (rel->op != Op::join || rel->kinds[index] == JoinKind::inner || rel->kinds[index] == JoinKind::left)
                all |= outputs(rel->inputs[index]);
        return all;
    }
}

Shape work_out_shape(const Rel* rel) {
    check_stack_depth();
    Shape shape{.outputs = outputs_of(rel), .reads = columns_of(rel->keys) | columns_of(rel->order)};
    each_expression(rel, [&](const Expr* expr) {
        shape.reads |= columns_in(expr);
        shape.subqueries |= subqueries_in(expr);
        shape.is_volatile |= is_volatile(expr);
    });
    if (rel->op == Op::recursion)
        shape.reads |= Cols::of(rel->columns);
    if (rel->op == Op::shared)
        shape.subqueries.add(rel->id);
    if (rel->op == Op::work_table)
        shape.work_tables.add(rel->id);
    shape.is_volatile |= rel->op == Op::local && !rel->exprs.empty(); // TABLESAMPLE
    shape.has_scan = rel->op == Op::scan || rel->relay != nullptr;
    shape.has_relay = rel->relay != nullptr;

    Cols supplied = rel->op == Op::sent ? shape.outputs : Cols();
    for (const Rel* input : rel->inputs) {
        const Shape& below = shape_of(input);
        shape.free |= rel->op == Op::join ? below.free - supplied : below.free;
        supplied |= below.outputs;
        shape.subqueries |= below.subqueries;
        shape.work_tables |= below.work_tables;
        shape.has_relay |= below.has_relay;
        shape.is_volatile |= below.is_volatile;
        shape.has_scan |= below.has_scan;
    }
    shape.free |= shape.reads - supplied;
    if (rel->op == Op::recursion)
        shape.work_tables = shape.work_tables - NumberSet::only(rel->id);
    return shape;
}

} // namespace

Rel* new_rel(Op op, const Vec<Rel*>& inputs) {
    Rel* rel = make<Rel>(op);
    rel->inputs = inputs;
    return rel;
}

Rel* edit(const Rel* rel) {
    CHECK_FOR_INTERRUPTS();
    Rel* copy = make<Rel>(*rel);
    copy->shape = nullptr;
    copy->reach = nullptr;
    copy->estimate = nullptr;
    return copy;
}

Rel* with_inputs(Rel* rel, const Vec<Rel*>& inputs) {
    if (inputs == rel->inputs)
        return rel;
    Rel* copy = edit(rel);
    copy->inputs = inputs;
    return copy;
}

Rel* made_by(RuleSet rules, Rel* rel) {
    if ((rel->rules & rules) == rules)
        return rel;
    Rel* copy = make<Rel>(*rel);
    copy->rules |= rules;
    return copy;
}

Rel* filter(Rel* input, const Vec<Expr*>& conditions) {
    if (conditions.empty() || input->is_empty())
        return input;
    if (conditions.any(is_never_true))
        return no_rows(outputs(input));
    Rel* rel = new_rel(Op::filter, {input});
    rel->conditions = conditions;
    return rel;
}

Rel* project(Rel* input, const Vec<Def>& defs) {
    if (defs.empty())
        return input;
    if (input->is_empty())
        return no_rows(outputs(input) | columns_of(defs));
    Rel* rel = new_rel(Op::project, {input});
    rel->defs = defs;
    return rel;
}

Rel* join(const Vec<Member>& members, const Vec<Expr*>& conditions) {
    return members.size() == 1 ? filter(members[0].rel, conditions) : join_node(members, conditions);
}

Rel* join_node(const Vec<Member>& members, const Vec<Expr*>& conditions) {
    Rel* rel = new_rel(Op::join);
    for (const Member& member : members) {
        rel->inputs.push(member.rel);
        rel->kinds.push(member.kind);
        rel->ons.push(member.on);
    }
    rel->conditions = conditions;
    return rel;
}

Rel* union_all(const Vec<Rel*>& branches, Cols columns) {
    Vec<Rel*> flat;
    RuleSet rules = 0;
    for (Rel* branch : branches) {
        if (branch->op == Op::union_all) {
            flat.append(branch->inputs);
            rules |= branch->rules;
        } else if (!branch->is_empty()) {
            flat.push(branch);
        }
    }
    if (flat.size() < 2)
        return flat.empty() ? no_rows(columns) : flat[0];
    Rel* rel = new_rel(Op::union_all, flat);
    rel->rules = rules;
    return rel;
}

Rel* aggregate(Rel* input, const Vec<Key>& keys, const Vec<Def>& defs) {
    Rel* rel = new_rel(Op::aggregate, {input});
    rel->keys = keys;
    rel->defs = defs;
    return rel;
}

Rel* sort(Rel* input, const Vec<Key>& order, Expr* offset, Expr* count) {
    if (order.empty() && offset == nullptr && count == nullptr)
        return input;
    Rel* rel = new_rel(Op::sort, {input});
    rel->order = order;
    rel->exprs = {offset, count};
    return rel;
}

Rel* no_rows(Cols columns) {
    Rel* rel = new_rel(Op::values);
    rel->columns = columns.list();
    return rel;
}

Rel* one_row() {
    Rel* rel = new_rel(Op::values);
    rel->row_count = 1;
    return rel;
}

Vec<Member> members_of(const Rel* join) {
    Vec<Member> members;
    for (int index = 0; index < join->inputs.size(); ++index)
        members.push({join->inputs[index], join->kinds[index], join->ons[index]});
    return members;
}

Cols columns_of(const Vec<Key>& keys) {
    return Cols::of(keys.map([](const Key& key) { return key.column; }));
}

Cols columns_of(const Vec<Def>& defs) {
    return Cols::of(defs.map([](const Def& def) { return def.column; }));
}

Expr* definition_of(const Vec<Def>& defs, Col column) {
    for (const Def& def : defs)
        if (def.column == column)
            return def.value;
    return nullptr;
}

Col column_at(const Rel* rel, int origin) {
    const int index = rel->origins.index_of(origin);
    return index < 0 ? 0 : rel->columns[index];
}

int origin_of(const Rel* rel, Col column) {
    return rel->origins[rel->columns.index_of(column)];
}

Key default_key(Col column) {
    Key key{.column = column};
    get_sort_group_operators(type_of(column).type, false, false, false, &key.ordering, &key.equality, nullptr,
                             &key.hashable);
    return key;
}

Vec<Key> default_keys(Cols columns) {
    return columns.list().map(default_key);
}

// PostgreSQL cannot group by a column that only sorts together with one that only hashes.
bool can_group_by(Cols columns) {
    return default_keys(columns).all([](const Key& key) { return OidIsValid(key.ordering); });
}

const Shape& shape_of(const Rel* rel) {
    if (rel->shape == nullptr)
        rel->shape = make<Shape>(work_out_shape(rel));
    return *rel->shape;
}

Cols needed_of_input(const Rel* rel, int index, Cols needed) {
    Cols wanted = rel->op == Op::aggregate ? Cols() : needed;
    if (rel->op == Op::project) {
        for (const Def& def : rel->defs)
            if (needed.has(def.column) || is_volatile(def.value))
                wanted |= columns_in(def.value);
    } else {
        wanted |= shape_of(rel).reads;
    }
    if (rel->op == Op::join)
        for (int later = index + 1; later < rel->inputs.size(); ++later)
            wanted |= shape_of(rel->inputs[later]).free;
    return wanted & outputs(rel->inputs[index]);
}

bool stands_alone(const Rel* rel) {
    return shape_of(rel).free.empty() && shape_of(rel).work_tables.empty();
}

} // namespace braid
