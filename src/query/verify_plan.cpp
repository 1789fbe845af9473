#include "query/verify_plan.h"

#include "query/subquery.h"

namespace braid {
namespace {

bool has_right_number_of_inputs(const Rel* rel) {
    switch (rel->op) {
    case Op::table:
    case Op::scan:
    case Op::local:
    case Op::function:
    case Op::values:
    case Op::shared:
    case Op::sent:
    case Op::work_table:
    case Op::fragments:
        return rel->inputs.empty();
    case Op::join:
    case Op::union_all:
        return !rel->inputs.empty();
    case Op::full_join:
    case Op::set_operation:
    case Op::recursion:
        return rel->inputs.size() == 2;
    default:
        return rel->inputs.size() == 1;
    }
}

Text fault_in_join(const Rel* join) {
    if (join->kinds.size() != join->inputs.size() || join->ons.size() != join->inputs.size())
        return "a join has not one kind and one ON for each member";
    if (join->kinds[0] != JoinKind::inner)
        return "the first member of a join is not inner";
    Cols earlier;
    for (const Member& member : members_of(join)) {
        if (member.kind == JoinKind::inner && !member.on.empty())
            return "an inner member of a join has an ON";
        const Cols later = outputs(join) - earlier - outputs(member.rel);
        if (columns_in(member.on).meets(later))
            return "the ON of a join reads a later member";
        earlier |= outputs(member.rel);
    }
    return nullptr;
}

Text fault_in_expression(const Expr* expr) {
    for (const Col column : columns_in(expr))
        if (column <= 0 || column >= workspace->columns.size())
            return psprintf("column #%d does not exist", column);
    for (const int id : subqueries_in(expr))
        if (id <= 0 || id >= workspace->subqueries.size())
            return psprintf("subquery %d does not exist", id);
    return nullptr;
}

Text fault_in_node(const Rel* rel) {
    if (!has_right_number_of_inputs(rel) || rel->inputs.contains(nullptr))
        return "an operator has the wrong number of inputs";
    if (!rel->origins.empty() && rel->origins.size() != rel->columns.size())
        return "an operator has not one origin for each column";
    if (rel->op == Op::values && rel->exprs.size() != rel->row_count * rel->columns.size())
        return "VALUES has not one value for each row and column";
    for (const Expr* condition : rel->conditions)
        if (condition == nullptr || getBaseType(type_of(condition)) != BOOLOID)
            return "a condition is not boolean";
    for (const Def& def : rel->defs)
        if (def.value == nullptr || getBaseType(type_of(def.value)) != getBaseType(type_of(def.column).type))
            return psprintf("column #%d is defined by a value of another type", def.column);
    Text fault = nullptr;
    each_expression(rel, [&](const Expr* expr) { fault = fault != nullptr ? fault : fault_in_expression(expr); });
    return fault == nullptr && rel->op == Op::join ? fault_in_join(rel) : fault;
}

} // namespace

Text fault_in(const Rel* root) {
    Text fault = nullptr;
    any_rel(root, [&](const Rel* rel) {
        fault = fault_in_node(rel);
        return fault != nullptr;
    });
    return fault;
}

Text fault_in_replacement(const Rel* before, const Rel* after, Cols needed) {
    if (const Text fault = fault_in(after))
        return fault;
    if (const Cols lost = (needed & outputs(before)) - outputs(after); !lost.empty())
        return psprintf("column #%d is needed, but no longer yielded", lost.first());
    if (const Cols unbound = shape_of(after).free - shape_of(before).free; !unbound.empty())
        return psprintf("column #%d is read, but nothing supplies it", unbound.first());
    return nullptr;
}

} // namespace braid
