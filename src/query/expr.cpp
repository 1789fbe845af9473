#include "query/expr.h"

#include "query/workspace.h"

extern "C" {
#include <optimizer/clauses.h>
#include <optimizer/optimizer.h>
}

namespace braid {
namespace {

// Copying larger expressions into each other could grow a query exponentially.
constexpr int most_inlined_nodes = 200;

const ExprFacts& facts_of(const Expr* expr) {
    return workspace->expr_facts.get(expr, [&] {
        Bitmapset* columns = nullptr;
        ExprFacts facts{.is_fixed = !contain_mutable_functions(node_of(expr))};
        facts.is_volatile = !facts.is_fixed && contain_volatile_functions(node_of(expr));
        each_node(expr, [&](Node* node) {
            facts.is_fixed &= !IsA(node, Param) && !IsA(node, SubPlan);
            if (const Var* column = AS(Var, node)) {
                columns = bms_add_member(columns, column->varno);
            } else if (const SubPlan* use = AS(SubPlan, node)) {
                facts.subqueries.add(use->plan_id);
                // An uncorrelated subquery is evaluated once, however many copies name it.
                facts.is_volatile |= use->args != NIL && shape_of(workspace->subqueries[use->plan_id]->rel).is_volatile;
            }
        });
        facts.columns = Cols(columns);
        return facts;
    });
}

} // namespace

Col as_column(const Expr* expr) {
    const Var* column = AS(Var, expr);
    return column != nullptr ? column->varno : 0;
}

Col as_relabeled_column(const Expr* expr) {
    const RelabelType* relabel = AS(RelabelType, expr);
    if (relabel == nullptr)
        return as_column(expr);
    // Between other types the same bits may compare differently, as for varchar and char.
    const Oid from = getBaseType(type_of(relabel->arg));
    const bool keeps_meaning = from == relabel->resulttype || (from == VARCHAROID && relabel->resulttype == TEXTOID);
    return keeps_meaning ? as_relabeled_column(relabel->arg) : 0;
}

Cols columns_in(const Expr* expr) {
    return expr == nullptr || IsA(expr, Const) ? Cols() : facts_of(expr).columns;
}

Cols columns_in(const Vec<Expr*>& exprs) {
    Cols columns;
    for (const Expr* expr : exprs)
        columns |= columns_in(expr);
    return columns;
}

NumberSet subqueries_in(const Expr* expr) {
    return facts_of(expr).subqueries;
}

bool is_volatile(const Expr* expr) {
    return facts_of(expr).is_volatile;
}

bool is_fixed(const Expr* expr) {
    return facts_of(expr).is_fixed;
}

bool has_correlated_subquery(const Expr* expr) {
    return !subqueries_in(expr).empty() &&
           any_node(expr, [](Node* node) { return IsA(node, SubPlan) && castNode(SubPlan, node)->args != NIL; });
}

bool is_inlinable(const Expr* expr) {
    int nodes = 0;
    return IsA(expr, Var) || (!is_volatile(expr) && !has_correlated_subquery(expr) &&
                              !any_node(expr, [&](Node*) { return ++nodes > most_inlined_nodes; }));
}

bool rejects_nulls(const Expr* condition, Cols columns) {
    if (!columns_in(condition).meets(columns))
        return false;
    if (is_orclause(condition))
        return vec_of<Expr>(AS(BoolExpr, condition)->args).all([&](Expr* arm) { return rejects_nulls(arm, columns); });
    return Cols(find_nonnullable_rels(node_of(condition))).meets(columns);
}

bool is_null_without(const Expr* expr, Cols columns) {
    return columns_in(expr).meets(columns) && subqueries_in(expr).empty() &&
           !contain_nonstrict_functions(node_of(expr));
}

bool has_exact_equality(Col column) {
    const ColumnType declared = type_of(column);
    int32 typmod = declared.typmod;
    const Oid type = getBaseTypeAndTypmod(declared.type, &typmod);
    if (OidIsValid(declared.collation) && !get_collation_isdeterministic(declared.collation))
        return false;
    switch (type) {
    case NUMERICOID:
    case BPCHAROID:
        return typmod >= 0;
    case BOOLOID:
    case CHAROID:
    case INT2OID:
    case INT4OID:
    case INT8OID:
    case OIDOID:
    case TEXTOID:
    case VARCHAROID:
    case NAMEOID:
    case BYTEAOID:
    case DATEOID:
    case TIMEOID:
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
    case UUIDOID:
        return true;
    default:
        return type_is_enum(type);
    }
}

bool is_always_true(const Expr* condition) {
    const Const* constant = AS(Const, condition);
    return constant != nullptr && !constant->constisnull && DatumGetBool(constant->constvalue);
}

bool is_never_true(const Expr* condition) {
    return IsA(condition, Const) && !is_always_true(condition);
}

bool contains_equal(const Vec<Expr*>& exprs, const Expr* expr) {
    return exprs.any([&](const Expr* other) { return equal(other, expr); });
}

Expr* substitute(Expr* expr, const Vec<Def>& defs) {
    CHECK_FOR_INTERRUPTS();
    const Cols read = columns_in(expr);
    if (!defs.any([&](const Def& def) { return read.has(def.column); }))
        return expr;
    return replace_nodes(expr, [&](Node* node) { return definition_of(defs, as_column(expr_of(node))); });
}

Vec<Expr*> substitute(const Vec<Expr*>& exprs, const Vec<Def>& defs) {
    return exprs.map([&](Expr* expr) { return substitute(expr, defs); });
}

Expr* fold(const Expr* expr) {
    if (expr == nullptr || IsA(expr, Var) || IsA(expr, Const))
        return expr_of(expr);
    return expr_of(eval_const_expressions(workspace->root, node_of(expr)));
}

Vec<Expr*> conjuncts(const Expr* condition) {
    return condition == nullptr ? Vec<Expr*>()
                                : vec_of<Expr>(make_ands_implicit(canonicalize_qual(fold(condition), false)));
}

Vec<Expr*> conjuncts(const Vec<Expr*>& conditions) {
    Vec<Expr*> terms;
    for (const Expr* condition : conditions)
        terms.append(conjuncts(condition));
    return terms;
}

} // namespace braid
