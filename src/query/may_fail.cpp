// Which expressions can raise an error for some input.

#include "query/expr.h"

extern "C" {
#include <utils/fmgroids.h>
#include <utils/typcache.h>
}

namespace braid {
namespace {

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

} // namespace

bool may_fail(const Expr* expr) {
    // What reads no column fails for every row or for none.
    return any_node(expr, [](Node* node) {
        return node_may_fail(node) && any_node(node, [](Node* part) { return IsA(part, Var); });
    });
}

} // namespace braid
