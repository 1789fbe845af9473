#include "writes/whole/lifted_write.h"

#include "catalog/columns.h"
#include "pg/compat_writes.h"
#include "query/expr.h"
#include "query/lift.h"
#include "query/lone_table.h"
#include "writes/as_select.h"
#include "writes/checks/row_constraints.h"

extern "C" {
#include <parser/parsetree.h>
}

namespace braid::writes {
namespace {

Expr* target_var(const LiftedWrite& write, const catalog::Column& column) {
    return expr_of(
        makeVar(write.query->resultRelation, column.number, column.type, column.typmod, column.collation, 0));
}

// A scan has only the columns that the query names, and the checks of new rows need these.
Vec<Expr*> checked_vars(const LiftedWrite& write) {
    Vec<AttrNumber> checked = write.assigned;
    for (const RowConstraint& constraint : declared_constraints(write.target->relid))
        checked.append(constraint.columns);
    Vec<Expr*> vars;
    for (const catalog::Column& column : catalog::columns_of(write.target->relid))
        if (checked.contains(column.number))
            vars.push(target_var(write, column));
    return vars;
}

Vec<Expr*> distinct_vars_in(const List* exprs) {
    Vec<Expr*> vars;
    each_node(exprs, [&](Node* node) {
        if (IsA(node, Var) && !contains_equal(vars, expr_of(node)))
            vars.push(expr_of(node));
    });
    return vars;
}

// Sets the write's `rows`, and returns a column for each output. Nothing if they cannot be lifted.
std::optional<Vec<Col>> lift_outputs(LiftedWrite& write, const Vec<Expr*>& outputs) {
    Query* select = shallow_copy(write.query);
    turn_into_select(select, outputs);
    const Lifted lifted = lift(select);
    if (lifted.refusal != nullptr)
        return std::nullopt;
    pg::enforce(workspace->checks); // before any source is contacted
    write.rows = lifted.rel;
    return lifted.columns;
}

std::optional<LiftedWrite> lift_insert(LiftedWrite write, const Vec<Expr*>& values) {
    if (values.empty())
        return std::nullopt;
    const std::optional<Vec<Col>> columns = lift_outputs(write, values);
    if (!columns)
        return std::nullopt;
    write.values = *columns;
    write.destination = lone_scan(write.target->relid, pg::checked_role(write.query, write.target));
    for (Expr* read : write.returned_vars)
        write.returned.push(column_at(write.destination, AS(Var, read)->varattno));
    return write;
}

std::optional<LiftedWrite> lift_change(LiftedWrite write, const Vec<Expr*>& values, Expr* marker) {
    const std::optional<Vec<Col>> columns =
        lift_outputs(write, Vec<Expr*>{marker} + write.returned_vars + values + checked_vars(write));
    if (!columns)
        return std::nullopt;
    write.marker = (*columns)[0];
    const int first_value = 1 + write.returned_vars.size();
    for (int index = 1; index < first_value; ++index)
        write.returned.push((*columns)[index]);
    for (int index = first_value; index < first_value + values.size(); ++index)
        write.values.push((*columns)[index]);
    return write;
}

} // namespace

std::optional<LiftedWrite> lift_write(Query* query) {
    LiftedWrite write{.query = query,
                      .target = rt_fetch(query->resultRelation, query->rtable),
                      .returned_vars = distinct_vars_in(query->returningList)};
    Vec<Expr*> values;
    for (const TargetEntry* assignment : each<TargetEntry>(query->targetList)) {
        if (assignment->resjunk) // it leaves a column to the source's default
            return std::nullopt;
        write.assigned.push(assignment->resno);
        values.push(assignment->expr);
    }
    const Vec<catalog::Column> columns = catalog::stored_columns_of(write.target->relid);
    if (columns.empty())
        return std::nullopt;
    return write.is_insert() ? lift_insert(write, values) : lift_change(write, values, target_var(write, columns[0]));
}

} // namespace braid::writes
