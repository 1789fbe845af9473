// Which expressions can raise an error for some input. Whatever is not listed here as safe can.

#include "query/may_fail.h"

#include <algorithm>
#include <string_view>

#include "pg/typmods.h"
#include "query/facts.h"
#include "query/subquery.h"

extern "C" {
#include <access/transam.h>
#include <catalog/pg_class_d.h>
#include <catalog/pg_inherits.h>
#include <optimizer/cost.h>
#include <utils/fmgroids.h>
#include <utils/timestamp.h>
#include <utils/typcache.h>
}

namespace braid {
namespace {

bool is_positive_constant(const Expr* expr) {
    const Const* constant = AS(Const, expr);
    if (constant == nullptr || constant->constisnull)
        return constant != nullptr;
    Oid output = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(constant->consttype, &output, &is_varlena);
    return strtod(OidOutputFunctionCall(output, constant->constvalue), nullptr) > 0;
}

// A pattern that ends in its escape character fails on the strings that match it up to there.
bool is_complete_pattern(const Expr* expr) {
    const Const* constant = AS(Const, expr);
    if (constant == nullptr || constant->constisnull)
        return constant != nullptr;
    return !std::string_view(TextDatumGetCString(constant->constvalue)).ends_with('\\');
}

bool is_bin_of_constants(const Expr* stride, const Expr* origin) {
    const Const* constant = AS(Const, stride);
    if (constant == nullptr || constant->constisnull || !IsA(origin, Const))
        return false;
    const Interval* span = DatumGetIntervalP(constant->constvalue);
    return span->month == 0 && span->day >= 0 && span->time >= 0 && (span->day > 0 || span->time > 0);
}

// A numeric of declared precision, or made of such, is far from the limits of float8.
bool has_few_digits(const Expr* number) {
    constexpr int most_digits = 60;
    if (const OpExpr* call = AS(OpExpr, number))
        return Vec<Oid>{F_NUMERIC_ADD, F_NUMERIC_SUB, F_NUMERIC_MUL}.contains(get_opcode(call->opno)) &&
               vec_of<Expr>(call->args).all(has_few_digits);
    if (const FuncExpr* call = AS(FuncExpr, number))
        return Vec<Oid>{F_NUMERIC_INT2, F_NUMERIC_INT4, F_NUMERIC_INT8}.contains(call->funcid);
    const int32 typmod = exprTypmod(node_of(number));
    return IsA(number, Const) || (typmod >= 0 && pg::numeric_precision(typmod) <= most_digits);
}

// Functions that are not marked leakproof, yet fail only at the limits of memory, of numeric's 131,072 digits, or of a
// timestamp's 294,276 years.
bool is_total(Oid function, const List* arguments) {
    const auto argument = [&](int index) { return nth<Expr>(arguments, index); };
    switch (function) {
    case F_NUMERIC_DIV:
    case F_NUMERIC_MOD:
    case F_INT4DIV:
    case F_INT8DIV:
    case F_INT84DIV:
    case F_INT4MOD:
    case F_INT8MOD:
        return is_positive_constant(argument(1));
    case F_SUBSTR_TEXT_INT4_INT4:
    case F_SUBSTRING_TEXT_INT4_INT4:
        return is_positive_constant(argument(2));
    case F_TEXTLIKE:
    case F_TEXTNLIKE:
    case F_BPCHARLIKE:
        return is_complete_pattern(argument(1));
    case F_EXTRACT_TEXT_DATE:
    case F_EXTRACT_TEXT_TIMESTAMP:
    case F_EXTRACT_TEXT_TIMESTAMPTZ:
    case F_DATE_PART_TEXT_TIMESTAMP:
    case F_DATE_PART_TEXT_TIMESTAMPTZ:
    case F_DATE_TRUNC_TEXT_TIMESTAMP:
    case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
    case F_TIMEZONE_TEXT_TIMESTAMPTZ:
        return IsA(argument(0), Const);
    case F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP:
    case F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ:
        return is_bin_of_constants(argument(0), argument(2));
    case F_TO_CHAR_TIMESTAMP_TEXT:
    case F_TO_CHAR_TIMESTAMPTZ_TEXT:
    case F_ROUND_NUMERIC_INT4:
        return IsA(argument(1), Const);
    case F_FLOAT8_NUMERIC:
        return has_few_digits(argument(0));
    case F_NUMERIC_ADD:
    case F_NUMERIC_SUB:
    case F_NUMERIC_MUL:
    case F_NUMERIC_UMINUS:
    case F_NUMERIC_INT2:
    case F_NUMERIC_INT4:
    case F_NUMERIC_INT8:
    case F_ABS_NUMERIC:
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
    case F_UNNEST_ANYARRAY:
    case F_JSONB_OBJECT_FIELD:
    case F_JSONB_OBJECT_FIELD_TEXT:
        return true;
    default:
        return get_func_leakproof(function);
    }
}

// Those that only add up, compare or collect. Others refuse some rows, as json_object_agg does a null key.
bool is_total_aggregate(const Aggref* call) {
    constexpr std::string_view families[] = {"count", "sum",   "avg",        "min",       "max",      "stddev",
                                             "var",   "bool_", "every",      "any_value", "corr",     "covar_",
                                             "regr_", "mode",  "string_agg", "json_agg",  "jsonb_agg"};
    if (call->aggfnoid >= FirstGenbkiObjectId)
        return false;
    const std::string_view name = get_func_name(call->aggfnoid);
    if (name.starts_with("bit_"))
        return call->aggtype != BITOID;
    return call->aggfnoid == F_ARRAY_AGG_ANYNONARRAY ||
           std::ranges::any_of(families, [&](std::string_view family) { return name.starts_with(family); });
}

// Rows are compared field by field, and a later field may have no comparison.
bool is_btree_comparison(Oid op) {
    Oid left = InvalidOid;
    Oid right = InvalidOid;
    op_input_types(op, &left, &right);
    if (!OidIsValid(left) || left == RECORDOID) // none for a prefix operator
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
    case T_Aggref:
        return !is_total_aggregate(castNode(Aggref, node));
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
        return false;
    default:
        return true;
    }
}

// Such as now() - interval '1 day', which is the same for any data and any arguments.
bool follows_only_the_clock(Node* value) {
    return !calls_users_function(expr_of(value)) && !any_node(value, [](Node* node) {
        return IsA(node, Var) || IsA(node, Param) || IsA(node, SubPlan) || IsA(node, CoerceViaIO);
    });
}

template <typename Test> bool any_expression(const Rel* rel, Test test) {
    bool found = false;
    each_expression(rel, [&](const Expr* expr) { found |= test(expr); });
    return found;
}

// Not counting what happens within its subqueries.
bool fails_by_itself(const Expr* expr) {
    return any_node(expr, [](Node* node) {
        const SubPlan* use = AS(SubPlan, node);
        if (use == nullptr)
            return node_may_fail(node) && !follows_only_the_clock(node);
        const bool wants_one_row = use->subLinkType == EXPR_SUBLINK || use->subLinkType == ROWCOMPARE_SUBLINK;
        return wants_one_row && !has_at_most_one_row(subquery_at(use->plan_id)->rel);
    });
}

bool subquery_may_fail(int id) {
    bool fails = false;
    if (!subquery_at(id)->is_keys)
        each_rel_and_subquery(subquery_at(id)->rel,
                              [&](const Rel* part) { fails |= any_expression(part, fails_by_itself); });
    return fails;
}

// Whether an error in it can leave nothing behind but its own plan, stopped half way.
bool is_self_contained(const Subquery* subquery) {
    // What Braid shares in order to send it is needed by the join anyway.
    const bool sends_rows = subquery->on_hub || subqueries_below(subquery->rel).any([](int id) {
        return subquery_at(id)->on_hub || subquery_at(id)->is_keys;
    });
    bool holds = !shape_of(subquery->rel).is_volatile;
    each_rel_and_subquery(subquery->rel, [&](const Rel* part) {
        holds &= !any_expression(part, calls_users_function) && !(part->op == Op::shared && sends_rows);
        if (part->op != Op::local || part->table == nullptr)
            return;
        const Oid relid = part->table->relid;
        holds &= get_rel_relkind(relid) != RELKIND_FOREIGN_TABLE && !has_subclass(relid);
    });
    return holds;
}

struct SelfContainedSubqueries {
    Memo<bool> answers;
};

// Each of a thousand branches asks about the same keys, which may come from a thousand branches too.
bool is_self_contained(const SubPlan* use) {
    if (use->args != NIL || use->testexpr != nullptr)
        return false;
    const uint64 key = (static_cast<uint64>(workspace->epoch) << 32) | use->plan_id;
    Memo<bool>& answers = attached_to<SelfContainedSubqueries>(workspace).answers;
    return answers.get(key, [&] { return is_self_contained(subquery_at(use->plan_id)); });
}

bool reads_a_column(Node* node) {
    return any_node(node, [](Node* part) { return IsA(part, Var); });
}

// Its tests and results in order. PostgreSQL cannot walk a WHEN apart from its CASE.
List* parts_of_case(const CaseExpr* choice) {
    List* parts = NIL;
    for (const CaseWhen* when : each<CaseWhen>(choice->args))
        parts = list_concat(parts, list_of(when->expr, when->result));
    return lappend(parts, choice->defresult);
}

// The largest expressions within these that read no column.
void add_values_that_may_fail(const void* parts, Vec<Expr*>& values) {
    replace_nodes(parts, [&](Node* node) -> Node* {
        if (IsA(node, List) || IsA(node, CaseWhen) || IsA(node, TargetEntry) || reads_a_column(node))
            return nullptr;
        if (!IsA(node, SortGroupClause) && !values.contains(expr_of(node)) && value_may_fail(expr_of(node)))
            values.push(expr_of(node));
        return node;
    });
}

} // namespace

const void* guarded_parts(const Node* node) {
    if (const CaseExpr* choice = AS(CaseExpr, node))
        return list_copy_tail(parts_of_case(choice), 1);
    if (const RowCompareExpr* rows = AS(RowCompareExpr, node)) // the first fields may settle it
        return list_concat(list_copy_tail(rows->largs, 1), list_copy_tail(rows->rargs, 1));
    if (const CoalesceExpr* call = AS(CoalesceExpr, node))
        return list_copy_tail(call->args, 1);
    if (const BoolExpr* terms = AS(BoolExpr, node))
        return list_copy_tail(terms->args, 1);
    if (const WindowFunc* call = AS(WindowFunc, node))
        return call->aggfilter != nullptr ? call->args : NIL;
    const Aggref* call = AS(Aggref, node);
    return call != nullptr && call->aggfilter != nullptr ? call->args : NIL;
}

bool may_fail(const Expr* expr) {
    // What reads no column fails for every row or for none, unless the row decides whether it is evaluated.
    const bool fails_on_a_row = any_node(expr, [](Node* node) { return node_may_fail(node) && reads_a_column(node); });
    return fails_on_a_row || !guarded_values_that_may_fail(expr).empty();
}

bool calls_users_function(const Expr* expr) {
    const auto is_users = [](Oid function, void*) { return function >= FirstNormalObjectId; };
    return any_node(expr, [&](Node* node) {
        return IsA(node, CoerceToDomain) || check_functions_in_node(node, is_users, nullptr);
    });
}

bool value_may_fail(const Expr* value) {
    return fails_by_itself(value) || subqueries_in(value).list().any(subquery_may_fail);
}

bool can_recover_from(const Expr* value) {
    if (subqueries_in(value).empty())
        return true;
    return columns_in(value).empty() && !calls_users_function(value) && !any_node(value, [](Node* node) {
               return IsA(node, SubPlan) && !is_self_contained(castNode(SubPlan, node));
           });
}

Vec<Expr*> guarded_values_that_may_fail(const Expr* expr) {
    Vec<Expr*> values;
    if (expr == nullptr || is_fixed(expr))
        return values;
    each_node(expr, [&](Node* node) {
        if (const void* parts = guarded_parts(node); parts != nullptr && reads_a_column(node))
            add_values_that_may_fail(parts, values);
    });
    return values;
}

bool must_wait_for(const Expr* condition, const Vec<Expr*>& kept, const Vec<Expr*>& all) {
    const auto place_of = [&](const Expr* term) {
        QualCost cost;
        cost_qual_eval_node(&cost, node_of(term), nullptr);
        return std::pair(cost.per_tuple, all.index_of(expr_of(term)));
    };
    return !kept.empty() && may_fail(condition) && kept.any([&](const Expr* other) {
        return subqueries_in(other).empty() && columns_in(other).meets(columns_in(condition)) &&
               place_of(other) < place_of(condition);
    });
}

} // namespace braid
