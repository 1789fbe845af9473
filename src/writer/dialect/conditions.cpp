// Writes conditions for a source that is not PostgreSQL.

#include "query/build.h"
#include "query/facts.h"
#include "writer/dialect/null_dates.h"
#include "writer/dialect/prefilters.h"
#include "writer/dialect/printer.h"

extern "C" {
#include <access/transam.h>
#include <utils/fmgroids.h>
}

namespace braid {

using dialects::family_of;

namespace {

bool is_comparison(Text name) {
    return name != nullptr && strchr(name, ' ') == nullptr &&
           strstr(" = <> < <= > >= ", concat(" ", name, " ")) != nullptr;
}

} // namespace

bool DialectPrinter::is_condition(const Expr* expr) {
    if (const SubPlan* use = AS(SubPlan, expr))
        return use->subLinkType != EXPR_SUBLINK && type_of(expr) == BOOLOID;
    return type_of(expr) == BOOLOID && (IsA(expr, BoolExpr) || IsA(expr, NullTest) || IsA(expr, BooleanTest) ||
                                        IsA(expr, OpExpr) || IsA(expr, DistinctExpr) || IsA(expr, ScalarArrayOpExpr));
}

void DialectPrinter::null_test(const NullTest* test, bool is_filter) {
    const dialects::Type* type = dialect_.type(family_of(type_of(test->arg)));
    if (test->argisrow)
        return refuse_inexact("a test of a whole row");
    const TableColumn* column = table_column(test->arg);
    if (column != nullptr && type != nullptr && type->valid != nullptr && !is_in_having_) {
        const Sql valid = in_form(dialect_, type->valid, column->stored);
        const Expr* earliest = is_filter ? start_of_gaps(current_, as_relabeled_column(test->arg), site_) : nullptr;
        if (test->nulltesttype == IS_NULL && earliest != nullptr)
            return put("(", valid, " IS NOT TRUE AND ",
                       remote::gaps_mark(column->stored.sql, parameter_number(earliest)), ")");
        if (test->nulltesttype == IS_NULL)
            return put("(", valid, " IS NOT TRUE)");
        return is_filter ? put(valid) : put("(", valid, " IS TRUE)");
    }
    put(test->nulltesttype == IS_NULL ? "" : "(NOT ");
    wrapped(type != nullptr ? type->is_null : "({0} IS NULL)", test->arg);
    put(test->nulltesttype == IS_NULL ? "" : ")");
}

// A join can hash by this form.
bool DialectPrinter::try_distinct_test(const OpExpr* test) {
    const Expr* left = nth<Expr>(test->args, 0);
    const Expr* right = nth<Expr>(test->args, 1);
    const dialects::Family family = family_of(type_of(left));
    if (dialect_.extras == nullptr || test->opno >= FirstGenbkiObjectId || family != family_of(type_of(right)) ||
        family == dialects::Family::decimal || family == dialects::Family::interval)
        return false;
    require_comparable(left, test->inputcollid, false);
    require_comparable(right, test->inputcollid, false);
    if (!reads_rows(left) || !reads_rows(right)) {
        left = with_overflow_check(left);
        right = with_overflow_check(right);
    }
    fill("({0} IS DISTINCT FROM {1})", [&](Text name) { keyed(*name == '0' ? left : right); });
    return true;
}

void DialectPrinter::condition(const Expr* expr, bool is_filter) {
    if (!enter(expr))
        return;
    const Nesting around = nest(Bracket::parenthesis);
    entered_condition(expr, is_filter);
    nesting_ = around;
    leave();
}

void DialectPrinter::entered_condition(const Expr* expr, bool is_filter) {
    const CaseExpr* cases = AS(CaseExpr, expr);
    const CaseWhen* only = cases != nullptr && cases->arg == nullptr && list_length(cases->args) == 1
                               ? nth<CaseWhen>(cases->args, 0)
                               : nullptr;
    const bool is_value = !is_condition(expr) || is_for_hub(expr);
    if (only != nullptr && is_for_hub(only->expr) && !is_for_hub(expr)) { // the source sees one arm, and its indexes
        put(remote::when_mark(parameter_number(only->expr)), " ");
        condition(only->result, is_filter);
        put(" ", remote::else_mark(), " ");
        condition(cases->defresult, is_filter);
        put(" ", remote::end_mark());
    } else if (is_value) {
        wrapped(dialect_.has_boolean_values ? nullptr : "({0} <> 0)", expr);
    } else if (const BoolExpr* terms = AS(BoolExpr, expr)) {
        if (try_in_order(terms, is_filter))
            return;
        put(terms->boolop == NOT_EXPR ? "(NOT " : "(");
        each_separated(each<Expr>(terms->args), terms->boolop == AND_EXPR ? " AND " : " OR ",
                       [&](const Expr* term) { condition(term, is_filter && terms->boolop != NOT_EXPR); });
        put(")");
    } else if (const NullTest* test = AS(NullTest, expr)) {
        null_test(test, is_filter);
    } else if (const BooleanTest* test = AS(BooleanTest, expr)) {
        constexpr Text forms[] = {"= 1", "<> 1", "= 0", "<> 0", "= 2", "<> 2"};
        fill("(CASE WHEN {0} THEN 1 WHEN NOT {0} THEN 0 ELSE 2 END ", [&](Text /*name*/) { condition(test->arg); });
        put(forms[test->booltesttype], ")");
    } else if (IsA(expr, DistinctExpr)) {
        if (try_distinct_test(reinterpret_cast<const OpExpr*>(expr)))
            return;
        OpExpr* equality = shallow_copy(reinterpret_cast<const OpExpr*>(expr));
        NodeSetTag(equality, T_OpExpr);
        Expr* any_value =
            any_of({is_not_null(nth<Expr>(equality->args, 0)), is_not_null(nth<Expr>(equality->args, 1))});
        fill("(CASE WHEN {0} THEN 0 WHEN {1} THEN 1 ELSE 0 END = 1)",
             [&](Text name) { condition(*name == '0' ? expr_of(equality) : any_value); });
    } else if (const ScalarArrayOpExpr* call = AS(ScalarArrayOpExpr, expr)) {
        membership(call, is_filter);
    } else if (const SubPlan* use = AS(SubPlan, expr)) {
        spelled_subquery(use, is_filter);
    } else if (const FoldedTest test = as_loose_test(expr)) {
        loose_match(test);
    } else if (try_json_call(expr)) {
        return;
    } else if (is_comparison(as_call(expr).name)) {
        comparison(AS(OpExpr, expr), is_filter);
    } else if (get_opcode(castNode(OpExpr, node_of(expr))->opno) == F_TEXTLIKE) {
        like(AS(OpExpr, expr), is_filter);
    } else {
        spelled_call(expr);
    }
}

} // namespace braid
