#include "stored/loading/conditions.h"

#include "catalog/columns.h"
#include "catalog/declaration_syntax.h"
#include "query/build.h"
#include "stored/catalog/meaning.h"

extern "C" {
#include <access/table.h>
#include <access/transam.h>
#include <catalog/namespace.h>
#include <optimizer/optimizer.h>
#include <parser/parse_clause.h>
#include <parser/parse_collate.h>
#include <parser/parse_relation.h>
}

namespace braid::stored {
namespace {

Expr* with_values(Expr* condition) {
    return replace_nodes(condition,
                         [](Node* node) { return is_stable_value(node) ? evaluate(expr_of(node)) : nullptr; });
}

// sold_on < now() compares a date with an instant, by the time zone. The local time of that instant needs no zone.
Expr* with_local_times(Expr* condition) {
    return replace_nodes(condition, [](Node* node) -> Expr* {
        const OpExpr* call = AS(OpExpr, node);
        if (call == nullptr || list_length(call->args) != 2 || !as_comparison(expr_of(call)))
            return nullptr;
        Vec<Expr*> operands = vec_of<Expr>(call->args);
        for (const int side : {0, 1}) {
            const Oid other = type_of(operands[1 - side]);
            if (IsA(operands[side], Const) && type_of(operands[side]) == TIMESTAMPTZOID &&
                (other == DATEOID || other == TIMESTAMPOID)) {
                operands[side] = expr_of(evaluate(cast(operands[side], TIMESTAMPOID)));
                return operate(operands[0], get_opname(call->opno), operands[1]);
            }
            if (IsA(operands[side], Const) && other == TIMESTAMPTZOID && type_of(operands[side]) != TIMESTAMPTZOID) {
                operands[side] = expr_of(evaluate(cast(operands[side], TIMESTAMPTZOID)));
                return operate(operands[0], get_opname(call->opno), operands[1]);
            }
        }
        return nullptr;
    });
}

void check_column(const Definition& definition, const Query* query, const Var* column) {
    if (column->varattno <= 0)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("a condition on %s \"%s\" cannot read a whole row or a system column", definition.noun(),
                       definition.name));
    if (!definition.is_cache() && IsA(nth<TargetEntry>(query->targetList, column->varattno - 1)->expr, Aggref))
        ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR),
                errmsg("column \"%s\" is not a key of summary \"%s\"",
                       get_attname(definition.relid, column->varattno, false), definition.name),
                errhint("The condition may read only the columns that the summary is grouped by."));
}

Node* require_own_column(ParseState* state, ColumnRef* reference, Node* found) {
    if (found == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("column \"%s\" does not exist", NameListToString(reference->fields)),
                errhint("The condition may read these columns of the stored result, without a table name: %s.",
                        join_text(catalog::columns_of(nth<RangeTblEntry>(state->p_rtable, 0)->relid)
                                      .map([](const catalog::Column& column) { return quote_identifier(column.name); }),
                                  ", ")));
    return nullptr;
}

} // namespace

Expr* read_condition(Oid relid, Text sql) {
    ParseState* state = make_parsestate(nullptr);
    state->p_post_columnref_hook = require_own_column;
    Relation table = table_open(relid, AccessShareLock);
    addNSItemToQuery(state, addRangeTableEntryForRelation(state, table, AccessShareLock, nullptr, false, true), false,
                     true, true);
    Node* condition = transformWhereClause(state, catalog::parse_condition(sql), EXPR_KIND_WHERE, "WHERE");
    assign_expr_collations(state, condition);
    table_close(table, NoLock);
    if (state->p_hasSubLinks)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("a condition on a stored result cannot have a subquery"));
    return expr_of(condition);
}

Expr* pinned_condition(const Definition& definition, const Query* query, Expr* condition) {
    Node* pinned = eval_const_expressions(nullptr, node_of(with_local_times(with_values(condition))));
    const bool is_foreign = any_node(pinned, [&](Node* node) {
        if (const Var* column = AS(Var, node))
            check_column(definition, query, column);
        return check_functions_in_node(
            node, [](Oid function, void*) { return function >= FirstNormalObjectId; }, nullptr);
    });
    if (is_foreign || contain_mutable_functions(pinned))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("the condition on %s \"%s\" might name other rows later", definition.noun(), definition.name),
                errhint("Apply only immutable, built-in functions and operators to its columns."));
    return canonicalize_qual(expr_of(pinned), false);
}

} // namespace braid::stored
