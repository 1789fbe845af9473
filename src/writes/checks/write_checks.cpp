#include "writes/checks/write_checks.h"

#include "query/build.h"
#include "query/facts.h"
#include "query/lone_table.h"
#include "query/partitions.h"
#include "query/subquery.h"
#include "writes/checks/row_constraints.h"

extern "C" {
#include <access/table.h>
#include <access/transam.h>
}

namespace braid::planner {
namespace {

Expr* refusal(Oid relid, const Vec<Expr*>& details = {}) {
    const Vec<Expr*> arguments =
        Vec<Expr*>{expr_of(makeConst(OIDOID, -1, InvalidOid, sizeof(Oid), relid, false, true))} + details;
    return call(own_function("refuse_row", arguments.map([](Expr* argument) { return type_of(argument); })), arguments);
}

Vec<Expr*> bounds_to_keep(const Rel* scan) {
    const Rel* alone = lone_scan(scan->table->relid, scan->table->role);
    Vec<Def> renames;
    for (const Col column : alone->columns)
        if (const Col own = column_at(scan, origin_of(alone, column)))
            renames.push({column, var(own)});
    return substitute(
        alone->bounds.where([&](Expr* bound) { return alone->unapplied.contains(bound) || is_hash_test(bound); }),
        renames);
}

// A boundary may be a function that reads a table. As a subquery, it is called once.
Expr* once_per_statement(Expr* condition) {
    return replace_nodes(condition, [](Node* node) -> Expr* {
        if (!IsA(node, FuncExpr) || !columns_in(expr_of(node)).empty())
            return nullptr;
        const Col value = new_column_for(expr_of(node));
        return use_subquery(EXPR_SUBLINK, add_subquery({project(one_row(), {{value, expr_of(node)}}), {value}}));
    });
}

// Null if the write cannot move a row out of the bounds.
Expr* bounds_check(const Assignments& write) {
    const Vec<Expr*> bounds = write.scan->bounds.empty() ? Vec<Expr*>() : bounds_to_keep(write.scan);
    const auto is_assigned = [&](Col column) {
        return write.attributes.contains(static_cast<AttrNumber>(origin_of(write.scan, column)));
    };
    if (bounds.empty() || (!write.is_insert && !columns_in(bounds).list().any(is_assigned)))
        return nullptr;
    return choose(once_per_statement(all_of(bounds)), boolean(true), refusal(write.scan->table->relid));
}

Expr* definition_below(const Rel* rel, Col column) {
    Expr* value = rel->op == Op::project ? definition_of(rel->defs, column) : nullptr;
    if (value != nullptr)
        return value;
    return rel->op == Op::project ? definition_below(rel->input(), column) : var(column);
}

// Arithmetic and conversions between numbers yield a null only for a null.
bool is_sure_of_a_value(const Expr* value, const Rel* rows) {
    if (const Const* constant = AS(Const, value))
        return !constant->constisnull;
    if (const Col column = as_column(value)) {
        const Expr* definition = definition_below(rows, column);
        if (as_column(definition) != column)
            return is_sure_of_a_value(definition, rows);
        return outputs(rows).has(column) && is_never_null(rows, column);
    }
    const auto is_sure_number = [&](const Expr* operand) {
        const Vec<Oid> numbers{INT2OID, INT4OID, INT8OID, NUMERICOID, FLOAT4OID, FLOAT8OID};
        return numbers.contains(type_of(operand)) && is_sure_of_a_value(operand, rows);
    };
    if (const OpExpr* call = AS(OpExpr, value))
        return call->opno < FirstGenbkiObjectId && vec_of<Expr>(call->args).all(is_sure_number);
    const FuncExpr* call = AS(FuncExpr, value);
    return call != nullptr && call->funcformat == COERCE_IMPLICIT_CAST && call->funcid < FirstGenbkiObjectId &&
           vec_of<Expr>(call->args).all(is_sure_number);
}

// Of a constraint whose columns are all assigned.
bool is_sure_to_hold(const catalog::RowConstraint& constraint, const Assignments& write) {
    const auto value_for = [&](int number) {
        return write.values[write.attributes.index_of(static_cast<AttrNumber>(number))];
    };
    if (const NullTest* test = AS(NullTest, constraint.condition); constraint.is_not_null && IsA(test->arg, Var))
        return is_sure_of_a_value(var(value_for(constraint.columns[0])), write.rows);
    const Vec<Def> values = write.values.map([&](Col value) {
        return Def{value, definition_below(write.rows, value)};
    });
    const Expr* condition = substitute(over_columns(constraint.condition, value_for), values);
    return !any_node(condition, [](Node* node) { return IsA(node, SubPlan); }) && is_always_true(fold(condition));
}

Expr* constraint_check(const catalog::RowConstraint& constraint, const Rel* scan, Oid named) {
    const Expr* holds = over_columns(constraint.condition, [&](int number) { return column_at(scan, number); });
    Expr* name = expr_of(makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum(constraint.name), false, false));
    return choose(make_notclause(expr_of(holds)), refusal(named, {boolean(constraint.is_not_null), name}),
                  boolean(true));
}

bool is_exempt(Oid relid) {
    Relation relation = table_open(relid, NoLock);
    const bool ignores = ignores_bounds(relation);
    table_close(relation, NoLock);
    return ignores;
}

} // namespace

std::optional<Vec<Expr*>> checks_of_write(const Assignments& write, Oid named) {
    const Oid relid = write.scan->table->relid;
    Vec<Expr*> checks;
    if (is_exempt(relid))
        return checks;
    const auto is_assigned = [&](AttrNumber number) { return write.attributes.contains(number); };
    const auto is_missing = [&](Node* node) {
        return IsA(node, Var) && (AS(Var, node)->varattno <= 0 || column_at(write.scan, AS(Var, node)->varattno) == 0);
    };
    for (const catalog::RowConstraint& constraint : catalog::declared_constraints(relid)) {
        if (!write.is_insert && !constraint.columns.any(is_assigned))
            continue;
        if (any_node(constraint.condition, is_missing))
            return std::nullopt;
        if (!constraint.columns.all(is_assigned) || !is_sure_to_hold(constraint, write))
            checks.push(constraint_check(constraint, write.scan, named));
    }
    if (Expr* check = bounds_check(write))
        checks.push(check);
    return checks;
}

} // namespace braid::planner
