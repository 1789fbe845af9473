// Writes conditions for a source that is not PostgreSQL. Its parameters become the marks of remote/expansion.h.

#include "query/build.h"
#include "query/facts.h"
#include "remote/expansion.h"
#include "writer/dialect_prefilters.h"
#include "writer/printer.h"

extern "C" {
#include <access/transam.h>
#include <utils/array.h>
}

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

bool is_comparison(Text name) {
    return name != nullptr && strchr(name, ' ') == nullptr &&
           strstr(" = <> < <= > >= ", concat(" ", name, " ")) != nullptr;
}

// Whether a value from the hub can be placed among those of the source. A timestamp has no one place among instants.
bool is_placeable(Family value, Family among) {
    return value == among || (among == Family::date && (value == Family::timestamp || value == Family::instant)) ||
           (among == Family::timestamp && value == Family::date) || (among == Family::real && value == Family::single);
}

// The parser may have cast text to char(n), or varchar to text.
const Expr* bare(const Expr* expr) {
    while (const RelabelType* relabel = AS(RelabelType, expr))
        expr = relabel->arg;
    return expr;
}

} // namespace

bool Printer::is_condition(const Expr* expr) {
    if (const SubPlan* use = AS(SubPlan, expr))
        return use->subLinkType != EXPR_SUBLINK && type_of(expr) == BOOLOID;
    return type_of(expr) == BOOLOID && (IsA(expr, BoolExpr) || IsA(expr, NullTest) || IsA(expr, BooleanTest) ||
                                        IsA(expr, OpExpr) || IsA(expr, DistinctExpr) || IsA(expr, ScalarArrayOpExpr));
}

dialects::Comparand Printer::comparand(const Expr* expr) const {
    const Family family = family_of(type_of(expr));
    const Extent extent = extents_.of(expr);
    return {family, family == Family::integer       ? 0
                    : family != Family::decimal     ? -1
                    : extent.kind == Extent::stored ? dialect_.most_scale
                                                    : extent.scale};
}

// `left` and then `rest`, which tests it for equality. The exact form hides a column from its indexes, so the source's
// own test comes first: it may let more rows pass, but never fewer.
void Printer::seeking(const Expr* left, Text rest) {
    const dialects::Type* type = dialect_.type(family_of(type_of(left)));
    put("(");
    if (type->key != nullptr && IsA(bare(left), Var)) {
        value(left);
        put(" ", rest, " AND ");
    }
    keyed(left);
    put(" ", rest, ")");
}

void Printer::comparison(const OpExpr* call) {
    Text op = get_opname(call->opno);
    const Expr* left = nth<Expr>(call->args, 0);
    const Expr* right = nth<Expr>(call->args, 1);
    const bool is_equality = same_text(op, "=");
    const bool is_ordered = !is_equality && !same_text(op, "<>");
    if (!reads_rows(left) && reads_rows(right)) {
        std::swap(left, right);
        op = !is_ordered ? op : concat(op[0] == '<' ? ">" : "<", op + 1);
    }
    if (!is_prefilter(left, call->inputcollid))
        require_comparable(left, call->inputcollid, is_ordered);
    const Family family = family_of(type_of(left));
    const Family other = family_of(type_of(right));
    if (refusal_ != nullptr)
        return;

    const Const* constant = AS(Const, right);
    if (is_placeable(other, family) && (constant != nullptr || is_for_hub(right))) {
        // The place of an instant among dates depends on the time zone, which a cached plan outlives.
        const bool is_known = constant != nullptr && (other == family || other != Family::instant);
        const Text rest = !is_known ? concat(op, " $", remote::mark_of(comparand(left), parameter_number(right)))
                          : constant->constisnull ? concat(op, " NULL")
                                                  : dialects::comparison(dialect_, comparand(left), op,
                                                                         constant->consttype, constant->constvalue);
        if (is_equality)
            return seeking(left, rest);
        put("(");
        keyed(left);
        return put(" ", rest, ")");
    }

    require_comparable(right, call->inputcollid, is_ordered);
    if (family != other && is_placeable(family, other) && is_placeable(other, family)) {
        left = cast(expr_of(left), TIMESTAMPOID);
        right = cast(expr_of(right), TIMESTAMPOID);
    } else if (family != other) {
        return refuse_inexact(
            concat("comparing ", format_type_be(type_of(left)), " with ", format_type_be(type_of(right))));
    }
    const Text join =
        is_equality && IsA(bare(left), Var) && IsA(bare(right), Var) ? dialect_.type(family)->join : nullptr;
    const int scale = Max(comparand(left).scale, comparand(right).scale);
    fill(join != nullptr ? join : concat("({0} ", op, " {1})"), [&](Text name) {
        if (*name == 'r')
            value(name[1] == '0' ? left : right);
        else
            aligned(*name == '0' ? left : right, scale);
    });
}

void Printer::membership(const ScalarArrayOpExpr* call) {
    const Expr* left = nth<Expr>(call->args, 0);
    const Expr* array = nth<Expr>(call->args, 1);
    if (call->opno >= FirstGenbkiObjectId || !same_text(get_opname(call->opno), call->useOr ? "=" : "<>"))
        return refuse_inexact("this comparison with an array");
    if (!is_prefilter(left, call->inputcollid))
        require_comparable(left, call->inputcollid, false);
    const Const* constant = AS(Const, array);
    const Family family = family_of(get_base_element_type(type_of(array)));
    if (!is_placeable(family, family_of(type_of(left))) || (constant == nullptr && !is_for_hub(array)))
        refuse_inexact("this comparison with an array");
    if (refusal_ != nullptr)
        return;

    put(call->useOr ? "" : "(NOT ");
    if (constant == nullptr || constant->constisnull || family == Family::instant) {
        const int number = parameter_number(array);
        put(psprintf("$when%d ", number));
        seeking(left, concat("IN $list(", remote::mark_of(comparand(left), number), ")"));
        put(" $else (1 = 0) $end");
    } else if (ARR_NDIM(DatumGetArrayTypeP(constant->constvalue)) == 0) {
        put("(1 = 0)");
    } else {
        const Vec<Text> members = dialects::members(dialect_, comparand(left), constant->constvalue);
        refuse(members.size() > dialect_.most_values ? "a list is too long for the source" : nullptr);
        seeking(left, members.empty() ? dialects::never(dialect_, comparand(left))
                                      : concat("IN (", join_text(members, ", "), ")"));
    }
    put(call->useOr ? "" : ")");
}

void Printer::null_test(const NullTest* test) {
    const dialects::Type* type = dialect_.type(family_of(type_of(test->arg)));
    if (test->argisrow)
        return refuse_inexact("a test of a whole row");
    put(test->nulltesttype == IS_NULL ? "" : "(NOT ");
    wrapped(type != nullptr ? type->is_null : "({0} IS NULL)", test->arg);
    put(test->nulltesttype == IS_NULL ? "" : ")");
}

void Printer::spelled_subquery(const SubPlan* use) {
    const Subquery* named = subquery_at(use->plan_id);
    if (named->is_keys)
        return key_list(named, test_on(use, named->columns));
    if (named->on_hub || !runs_at(named->rel, site_))
        return refuse("a subquery reads tables that are elsewhere");
    const bool is_correlated = !shape_of(named->rel).free.empty();
    // A semi join becomes EXISTS only when it is written, after try_join has accepted it.
    const bool is_accepted = !is_trial_ && use->subLinkType == EXISTS_SUBLINK;
    if (!is_accepted && (!dialect_.has_subqueries || (is_correlated && !can_correlate(named->rel, named->columns))))
        return refuse_inexact("this subquery");
    for (const Expr* argument : each<Expr>(is_trial_ ? use->args : NIL))
        check_definition(argument, 0);

    const Subquery subquery = opened(use);
    const auto body = [&](bool is_wrapped) {
        put(is_wrapped ? "(SELECT * FROM (" : "(");
        const Outermost around = std::exchange(outermost_, {});
        if (!is_trial_)
            select(as_select(subquery.rel, subquery.columns), Outputs::keyed);
        outermost_ = around;
        put(is_wrapped ? ") b)" : ")");
    };
    extents_.scope.push(subquery.rel);
    const OpExpr* test = use->subLinkType == ANY_SUBLINK ? AS(OpExpr, test_on(use, subquery.columns)) : nullptr;
    if (use->subLinkType == EXISTS_SUBLINK) {
        put("EXISTS ");
        body(false);
    } else if (use->subLinkType == EXPR_SUBLINK && has_at_most_one_row(named->rel)) { // not all would notice a second
        require_comparable(expr_of(use), InvalidOid, false);
        body(false);
    } else if (test != nullptr && same_text(as_call(expr_of(test)).name, "=") && subquery.columns.size() == 1 &&
               as_relabeled_column(nth<Expr>(test->args, 1)) == subquery.columns[0]) {
        const Expr* left = nth<Expr>(test->args, 0);
        const Expr* right = var(subquery.columns[0]);
        const bool has_limit = any_rel(named->rel, [](const Rel* rel) { return rel->has_limit(); });
        require_comparable(left, test->inputcollid, false);
        require_comparable(right, test->inputcollid, false);
        if (comparand(left).family != comparand(right).family || (has_limit && is_correlated) ||
            (dialect_.scales_decimals && comparand(left).scale > comparand(right).scale))
            refuse_inexact("this subquery");
        put("(");
        aligned(left, comparand(right).scale);
        put(" IN ");
        body(has_limit);
        put(")");
    } else {
        refuse_inexact("this subquery");
    }
    extents_.scope.erase(extents_.scope.size() - 1);
}

// Only tried: keys become an array before they are written.
void Printer::key_list(const Subquery* keys, const Expr* test) {
    const OpExpr* call = AS(OpExpr, test);
    if (call == nullptr ||
        !is_placeable(family_of(type_of(keys->columns[0]).type), family_of(type_of(nth<Expr>(call->args, 0)))))
        return refuse_inexact("a comparison with these keys");
    require_comparable(nth<Expr>(call->args, 0), call->inputcollid, false);
    keyed(nth<Expr>(call->args, 0));
}

void Printer::condition(const Expr* expr) {
    if (!enter(expr))
        return;
    entered_condition(expr);
    leave();
}

void Printer::entered_condition(const Expr* expr) {
    const CaseExpr* cases = AS(CaseExpr, expr);
    const CaseWhen* only = cases != nullptr && cases->arg == nullptr && list_length(cases->args) == 1
                               ? nth<CaseWhen>(cases->args, 0)
                               : nullptr;
    const bool is_value = !is_condition(expr) || is_for_hub(expr);
    if (only != nullptr && is_for_hub(only->expr) && !is_for_hub(expr)) { // the source sees one arm, and its indexes
        put(psprintf("$when%d ", parameter_number(only->expr)));
        condition(only->result);
        put(" $else ");
        condition(cases->defresult);
        put(" $end");
    } else if (is_value) {
        wrapped(dialect_.has_boolean_values ? nullptr : "({0} <> 0)", expr);
    } else if (const BoolExpr* terms = AS(BoolExpr, expr)) {
        put(terms->boolop == NOT_EXPR ? "(NOT " : "(");
        each_separated(each<Expr>(terms->args), terms->boolop == AND_EXPR ? " AND " : " OR ",
                       [&](const Expr* term) { condition(term); });
        put(")");
    } else if (const NullTest* test = AS(NullTest, expr)) {
        null_test(test);
    } else if (const BooleanTest* test = AS(BooleanTest, expr)) {
        constexpr Text forms[] = {"= 1", "<> 1", "= 0", "<> 0", "= 2", "<> 2"};
        fill("(CASE WHEN {0} THEN 1 WHEN NOT {0} THEN 0 ELSE 2 END ", [&](Text /*name*/) { condition(test->arg); });
        put(forms[test->booltesttype], ")");
    } else if (IsA(expr, DistinctExpr)) {
        OpExpr* equality = shallow_copy(reinterpret_cast<const OpExpr*>(expr));
        NodeSetTag(equality, T_OpExpr);
        Expr* any_value =
            any_of({is_not_null(nth<Expr>(equality->args, 0)), is_not_null(nth<Expr>(equality->args, 1))});
        fill("(CASE WHEN {0} THEN 0 WHEN {1} THEN 1 ELSE 0 END = 1)",
             [&](Text name) { condition(*name == '0' ? expr_of(equality) : any_value); });
    } else if (const ScalarArrayOpExpr* call = AS(ScalarArrayOpExpr, expr)) {
        membership(call);
    } else if (const SubPlan* use = AS(SubPlan, expr)) {
        spelled_subquery(use);
    } else if (is_comparison(as_call(expr).name)) {
        comparison(AS(OpExpr, expr));
    } else {
        spelled_call(expr);
    }
}

} // namespace braid
