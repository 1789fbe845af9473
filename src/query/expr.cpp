#include "query/expr.h"

#include "query/workspace.h"

extern "C" {
#include <access/stratnum.h>
#include <access/transam.h>
#include <optimizer/clauses.h>
#include <optimizer/optimizer.h>
#include <utils/fmgroids.h>
#include <utils/typcache.h>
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

bool is_nonzero_constant(const Expr* expr) {
    const Const* constant = AS(Const, expr);
    if (constant == nullptr || constant->constisnull)
        return constant != nullptr;
    Oid output = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(constant->consttype, &output, &is_varlena);
    return strtod(OidOutputFunctionCall(output, constant->constvalue), nullptr) > 0;
}

// Functions that are not marked leakproof, yet fail only at the limits of memory or of the calendar.
bool is_total(Oid function, const List* arguments) {
    switch (function) {
    case F_NUMERIC_DIV:
    case F_NUMERIC_MOD:
    case F_INT4DIV:
    case F_INT8DIV:
    case F_INT84DIV:
    case F_INT4MOD:
    case F_INT8MOD:
        return is_nonzero_constant(nth<Expr>(arguments, 1));
    case F_SUBSTR_TEXT_INT4_INT4:
    case F_SUBSTRING_TEXT_INT4_INT4:
        return is_nonzero_constant(nth<Expr>(arguments, 2));
    case F_TEXTLIKE:
    case F_TEXTNLIKE:
    case F_BPCHARLIKE:
    case F_EXTRACT_TEXT_DATE:
    case F_EXTRACT_TEXT_TIMESTAMP:
    case F_EXTRACT_TEXT_TIMESTAMPTZ:
    case F_DATE_PART_TEXT_TIMESTAMP:
    case F_DATE_PART_TEXT_TIMESTAMPTZ:
    case F_DATE_TRUNC_TEXT_TIMESTAMP:
    case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
    case F_TO_CHAR_TIMESTAMP_TEXT:
    case F_TO_CHAR_TIMESTAMPTZ_TEXT:
    case F_ROUND_NUMERIC_INT4:
        return vec_of<Node>(arguments).any([](const Node* argument) { return IsA(argument, Const); });
    case F_NUMERIC_ADD:
    case F_NUMERIC_SUB:
    case F_NUMERIC_MUL:
    case F_NUMERIC_UMINUS:
    case F_NUMERIC_INT2:
    case F_NUMERIC_INT4:
    case F_NUMERIC_INT8:
    case F_ABS_NUMERIC:
    case F_FLOAT8_NUMERIC:
    case F_DATE_MI:
    case F_DATE_TIMESTAMP:
    case F_DATE_TIMESTAMPTZ:
    case F_TIMESTAMP_DATE:
    case F_TIMESTAMPTZ_DATE:
    case F_TEXTCAT:
    case F_TEXT_BPCHAR:
    case F_LOWER_TEXT:
    case F_UPPER_TEXT:
    case F_BTRIM_TEXT:
    case F_LENGTH_TEXT:
    case F_LEFT:
    case F_RIGHT:
        return true;
    default:
        return get_func_leakproof(function);
    }
}

bool is_btree_comparison(Oid op) {
    Oid left = InvalidOid;
    Oid right = InvalidOid;
    op_input_types(op, &left, &right);
    if (!OidIsValid(left)) // a prefix operator
        return false;
    const Oid family = lookup_type_cache(left, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
    return OidIsValid(family) && (op_in_opfamily(op, family) || op_in_opfamily(get_negator(op), family));
}

bool node_may_fail(Node* node) {
    switch (nodeTag(node)) {
    case T_FuncExpr:
        return !is_total(castNode(FuncExpr, node)->funcid, castNode(FuncExpr, node)->args);
    case T_OpExpr:
    case T_DistinctExpr:
    case T_NullIfExpr: {
        const auto* call = reinterpret_cast<OpExpr*>(node);
        return !is_total(get_opcode(call->opno), call->args) && !is_btree_comparison(call->opno);
    }
    case T_ScalarArrayOpExpr:
        return !is_btree_comparison(castNode(ScalarArrayOpExpr, node)->opno);
    case T_SubPlan:
        return castNode(SubPlan, node)->args != NIL;
    case T_CoerceViaIO:
        return castNode(CoerceViaIO, node)->resulttype != TEXTOID;
    case T_Var:
    case T_Const:
    case T_Param:
    case T_List:
    case T_BoolExpr:
    case T_RelabelType:
    case T_CaseExpr:
    case T_CaseWhen:
    case T_CaseTestExpr:
    case T_CoalesceExpr:
    case T_MinMaxExpr:
    case T_NullTest:
    case T_BooleanTest:
    case T_RowExpr:
    case T_SQLValueFunction:
    case T_TargetEntry:
    case T_SortGroupClause:
    case T_Aggref:
        return false;
    default:
        return true;
    }
}

// The operator's place in the default B-tree family of its left operand's type.
Comparison classify(Oid op, Oid operand_type) {
    Comparison comparison{};
    op_input_types(op, &comparison.left_type, &comparison.right_type);
    comparison.family = lookup_type_cache(operand_type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
    comparison.strategy = OidIsValid(comparison.family) ? get_op_opfamily_strategy(op, comparison.family) : 0;
    return comparison;
}

// A thousand partitions ask about the same few operators, and built-in ones never change.
Comparison classify_cached(Oid op, Oid operand_type) {
    struct Entry {
        Oid op;
        Oid operand_type;
        Comparison comparison;
    };
    static Entry recent[61];
    if (op >= FirstGenbkiObjectId || operand_type >= FirstGenbkiObjectId)
        return classify(op, operand_type);
    Entry& entry = recent[op % lengthof(recent)];
    if (entry.op != op || entry.operand_type != operand_type)
        entry = {op, operand_type, classify(op, operand_type)};
    return entry.comparison;
}

Comparison comparison_by(Oid op, const List* arguments, Oid collation, bool with_any) {
    if (list_length(arguments) != 2)
        return {};
    Comparison comparison = classify_cached(op, type_of(nth<Expr>(arguments, 0)));
    comparison.left = comparison.strategy != 0 ? nth<Expr>(arguments, 0) : nullptr;
    comparison.right = nth<Expr>(arguments, 1);
    comparison.collation = collation;
    comparison.with_any = with_any;
    return comparison;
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

bool may_fail(const Expr* expr) {
    // What reads no column fails for every row or for none.
    return any_node(expr, [](Node* node) {
        return node_may_fail(node) && any_node(node, [](Node* part) { return IsA(part, Var); });
    });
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

bool Comparison::is_equality() const {
    return left != nullptr && strategy == BTEqualStrategyNumber && !with_any;
}

Comparison as_comparison(const Expr* condition) {
    if (const OpExpr* call = AS(OpExpr, condition))
        return comparison_by(call->opno, call->args, call->inputcollid, false);
    const ScalarArrayOpExpr* call = AS(ScalarArrayOpExpr, condition);
    return call != nullptr && call->useOr ? comparison_by(call->opno, call->args, call->inputcollid, true)
                                          : Comparison();
}

Comparison as_comparison(const Expr* condition, Cols left_columns) {
    Comparison comparison = as_comparison(condition);
    if (!comparison)
        return {};
    if (columns_in(comparison.right).meets(left_columns) && !comparison.with_any) {
        std::swap(comparison.left, comparison.right);
        std::swap(comparison.left_type, comparison.right_type);
        comparison.strategy = BTMaxStrategyNumber + 1 - comparison.strategy;
    }
    const bool is_split =
        columns_in(comparison.left).meets(left_columns) && !columns_in(comparison.right).meets(left_columns);
    return is_split ? comparison : Comparison();
}

ColumnPair as_equal_columns(const Expr* condition) {
    const OpExpr* call = AS(OpExpr, condition);
    if (call == nullptr || list_length(call->args) != 2)
        return {};
    const ColumnPair pair{as_relabeled_column(nth<Expr>(call->args, 0)), as_relabeled_column(nth<Expr>(call->args, 1))};
    if (pair.left == 0 || pair.right == 0 || pair.left == pair.right || !as_comparison(condition).is_equality())
        return {};
    // A conversion through the time zone can make two different values equal to a third.
    const bool is_strict = op_volatile(call->opno) == 'i' &&
                           (!OidIsValid(call->inputcollid) || get_collation_isdeterministic(call->inputcollid));
    return is_strict ? pair : ColumnPair();
}

ColumnPair as_identical_columns(const Expr* condition) {
    const ColumnPair pair = as_equal_columns(condition);
    if (!pair || !has_exact_equality(pair.left) || !has_exact_equality(pair.right))
        return {};
    const ColumnType left = type_of(pair.left);
    const ColumnType right = type_of(pair.right);
    return left.type == right.type && left.typmod == right.typmod && left.collation == right.collation ? pair
                                                                                                       : ColumnPair();
}

} // namespace braid
