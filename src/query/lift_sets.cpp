// Lifts UNION, INTERSECT, EXCEPT and recursion.

#include "query/build.h"
#include "query/lift_scope.h"

extern "C" {
#include <parser/parsetree.h>
}

namespace braid::lifting {
namespace {

Vec<Col> new_result_columns(const SetOperationStmt* operation, const Query* query) {
    Vec<Col> columns;
    for (int index = 0; index < list_length(operation->colTypes); ++index)
        columns.push(new_column({list_nth_oid(operation->colTypes, index), list_nth_int(operation->colTypmods, index),
                                 list_nth_oid(operation->colCollations, index),
                                 nth<TargetEntry>(query->targetList, index)->resname}));
    return columns;
}

Vec<Key> compared_keys(const SetOperationStmt* operation, const Vec<Col>& columns) {
    Vec<Key> keys;
    for (const SortGroupClause* clause : each<SortGroupClause>(operation->groupClauses))
        keys.push({columns[keys.size()], clause->eqop, clause->sortop, clause->nulls_first, clause->hashable});
    return keys;
}

Subquery lift_set_operation(Node* node, Scope& scope);

// One side of a set operation, converted to the operation's types and yielding its columns.
Rel* lift_operand(Node* node, const Vec<Col>& columns, Scope& scope) {
    const Subquery operand = lift_set_operation(node, scope);
    Rel* rel = new_rel(Op::project, {operand.rel});
    for (int index = 0; index < columns.size(); ++index)
        rel->defs.push({columns[index],
                        labeled_as(columns[index], cast(var(operand.columns[index]), type_of(columns[index]).type))});
    note_sizes(rel->defs, scope);
    return rel;
}

// The operands of a chain of unions with the same types, so that a view of a thousand branches is one node.
void add_operands(Node* node, const SetOperationStmt* top, Vec<Node*>& operands) {
    check_stack_depth();
    const SetOperationStmt* operation = AS(SetOperationStmt, node);
    const bool continues =
        operation == top || (operation != nullptr && top->op == SETOP_UNION && operation->op == SETOP_UNION &&
                             (operation->all || !top->all) && equal(operation->colTypes, top->colTypes) &&
                             equal(operation->colCollations, top->colCollations));
    if (!continues)
        return operands.push(node);
    add_operands(operation->larg, top, operands);
    add_operands(operation->rarg, top, operands);
}

Subquery lift_set_operation(Node* node, Scope& scope) {
    check_stack_depth();
    if (const RangeTblRef* leaf = AS(RangeTblRef, node))
        return lift_query(rt_fetch(leaf->rtindex, scope.query->rtable)->subquery, &scope);
    const auto* operation = castNode(SetOperationStmt, node);
    const Vec<Col> columns = new_result_columns(operation, scope.query);
    Vec<Node*> operands;
    add_operands(node, operation, operands);
    Rel* rel = new_rel(operation->op == SETOP_UNION ? Op::union_all : Op::set_operation,
                       operands.map([&](Node* operand) { return lift_operand(operand, columns, scope); }));
    if (operation->op != SETOP_UNION) {
        rel->operation = operation->op;
        rel->keeps_duplicates = operation->all;
        rel->keys = compared_keys(operation, columns);
    } else if (!operation->all) {
        rel =
            columns.empty() ? sort(rel, {}, nullptr, bigint(1)) : aggregate(rel, compared_keys(operation, columns), {});
    }
    return {rel, columns};
}

} // namespace

// The outputs of a set operation are written as Vars of its leftmost leaf.
Rel* lift_combined_input(Scope& scope) {
    const Subquery combined = lift_set_operation(scope.query->setOperations, scope);
    Node* leftmost = scope.query->setOperations;
    while (IsA(leftmost, SetOperationStmt))
        leftmost = castNode(SetOperationStmt, leftmost)->larg;
    FromItem& entry = scope.entries[castNode(RangeTblRef, leftmost)->rtindex];
    entry.columns = combined.columns;
    for (int number = 1; number <= combined.columns.size(); ++number)
        entry.numbers.push(number);
    return combined.rel;
}

Subquery lift_recursion(Cte& cte, Scope& owner) {
    Scope scope = open_scope(castNode(Query, cte.definition->ctequery), &owner, owner.whole);
    const auto* operation = castNode(SetOperationStmt, scope.query->setOperations);
    ++workspace->recursions;
    const int id = workspace->recursions;
    cte.recursion = id;
    const Vec<Col> columns = new_result_columns(operation, scope.query);
    Rel* rel = new_rel(Op::recursion,
                       {lift_operand(operation->larg, columns, scope), lift_operand(operation->rarg, columns, scope)});
    rel->id = id;
    rel->columns = columns;
    rel->keys = compared_keys(operation, columns);
    rel->keeps_duplicates = operation->all;
    return {rel, columns};
}

} // namespace braid::lifting
