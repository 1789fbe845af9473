// Writes expressions other than calls. Every operand is parenthesized and every constant typed, so that the source
// resolves each name as the hub did.

#include "dialects/literals.h"
#include "pg/infinite_intervals.h"
#include "pg/types.h"
#include "query/build.h"
#include "writer/postgres/narrowing.h"
#include "writer/postgres/printer.h"

extern "C" {
#include <access/transam.h>
}

namespace braid {
namespace {

bool is_ascii(Text text) {
    while (*text != '\0' && !IS_HIGHBIT_SET(*text))
        ++text;
    return *text == '\0';
}

bool holds_text(Oid type) {
    const Oid element = OidIsValid(get_element_type(type)) ? get_element_type(type) : type;
    return type_is_collatable(element) ||
           Vec<Oid>{JSONOID, JSONBOID, JSONPATHOID, TSVECTOROID, TSQUERYOID}.contains(element);
}

// What goes before a subquery's parenthesis.
Text keyword_of(SubLinkType type) {
    switch (type) {
    case EXISTS_SUBLINK:
        return "EXISTS ";
    case ARRAY_SUBLINK:
        return "ARRAY";
    case ANY_SUBLINK:
        return "ANY ";
    case ALL_SUBLINK:
        return "ALL ";
    default:
        return "";
    }
}

constexpr Text boolean_tests[] = {" IS TRUE",      " IS NOT TRUE", " IS FALSE",
                                  " IS NOT FALSE", " IS UNKNOWN",  " IS NOT UNKNOWN"};

} // namespace

// A subquery over the source's own tables is left to the source, if it can run what is around it too.
bool PostgresPrinter::is_for_hub(const Expr* expr) const {
    if (!is_computable_on_hub(expr))
        return false;
    const bool has_own_subquery = subqueries_in(expr).list().any([&](int id) { return is_answered_at(id, site_); });
    return !has_own_subquery || refusal_of_parts(expr) != nullptr;
}

bool PostgresPrinter::try_parameter(const Expr* expr) {
    if (!is_for_hub(expr))
        return false;
    const Oid type = travel_type(type_of(expr));
    if (holds_text(type) && !remote::has_hub_encoding(endpoint_of(site_), contact()))
        refuse("the source's encoding may lack a character of a text value");
    refuse(source().refusal_of_parameter(type));
    put(remote::parameter_mark({parameter_number(expr)}), "::", source().type_name(type));
    return true;
}

Emulator PostgresPrinter::emulator() const {
    const auto is_parameter = [](const Expr* expr, const void* printer) {
        return static_cast<const PostgresPrinter*>(printer)->is_for_hub(expr);
    };
    return {source(), is_parameter, this};
}

bool PostgresPrinter::try_emulation(const Expr* expr) {
    constexpr int most_bytes = 50'000; // forms repeat their operands, so nested ones grow quickly
    const Emulation emulation = emulator().emulation_of(expr);
    if (emulation.form == nullptr)
        return false;
    for (const Expr* part : emulation.operands)
        if (!subqueries_in(part).empty() && !is_for_hub(part))
            refuse("the source's version would run a subquery several times");
    const int64 start = tried_bytes_;
    fill(emulation.form, [&](Text number) { operand(emulation.operands[*number - '0']); });
    if (tried_bytes_ - start > most_bytes)
        refuse("an expression is too long for the source's version");
    return true;
}

Text PostgresPrinter::refusal_of_parts(const Expr* expr) const {
    PostgresPrinter trial(site_, Printing::trial);
    trial.compound(expr);
    return trial.refusal();
}

void PostgresPrinter::operands(const List* exprs, Text separator) {
    each_separated(each<Expr>(exprs), separator, [&](const Expr* expr) { operand(expr); });
}

// The cast lets the hub declare citext or ltree for a source's text, and otherwise does nothing. With a type modifier
// that is not the source's it would hide the column from an index, so such a type gets none.
void PostgresPrinter::typed_column(const Var* var) {
    const Binding* binding = is_trial_ ? nullptr : binding_of(var->varno);
    const bool is_text = binding != nullptr && binding->bare != nullptr;
    const Text type = is_text ? native_type(var->vartype) : nullptr;
    if (type == nullptr)
        column(var);
    else if (!binding->is_stored_as_text && OidIsValid(get_typmodin(getBaseType(var->vartype))))
        put(binding->bare);
    else
        put(binding->bare, "::", type);
}

// Of a composite value, IS NULL asks about its fields. Sometimes the hub means the value itself.
void PostgresPrinter::null_test(const NullTest* test) {
    put("(");
    if (test->argisrow)
        operand(test->arg);
    else
        expression(test->arg);
    if (!test->argisrow && type_of(test->arg) >= FirstNormalObjectId && type_is_rowtype(type_of(test->arg)))
        put("::text");
    put(test->nulltesttype == IS_NULL ? " IS NULL)" : " IS NOT NULL)");
}

void PostgresPrinter::field(const FieldSelect* selection) {
    put("((");
    operand(selection->arg);
    if (refusal_ != nullptr)
        return;
    const Oid relid = get_typ_typrelid(getBaseType(type_of(selection->arg)));
    put(").", quote_identifier(get_attname(relid, selection->fieldnum, false)), ")");
}

void PostgresPrinter::constant(const Const* value) {
    const Oid type = travel_type(value->consttype);
    Text name = pg::is_portable_type(type) ? source().type_name(type) : native_type(type);
    if (name == nullptr)
        name = "text";
    if (value->constisnull)
        return put("NULL::", name);
    if (type == BOOLOID)
        return put(DatumGetBool(value->constvalue) ? "true" : "false");
    if (type == RECORDOID || type == RECORDARRAYOID)
        return refuse("a row value cannot be sent");
    refuse(source().refusal_of_constant(value));
    Text text = dialects::text_of(value->consttype, value->constvalue);
    if ((type == INTERVALOID || type == INTERVALARRAYOID) && emulator().may_be_stand_in(expr_of(value)))
        text = pg::with_stand_ins(text);
    if (!is_ascii(text) && !remote::has_hub_encoding(endpoint_of(site_), contact()))
        refuse("the source's encoding may lack a character of a text value");
    const bool is_bare_number = type == INT4OID && text[0] != '-';
    const Text literal = is_bare_number ? text : concat(quote_literal_cstr(text), "::", name);
    if (expr_of(value) == key_)
        put(Part{.kind = Part::Kind::key, .text = literal, .value = text, .cast = concat("::", name)});
    else
        put(literal);
}

void PostgresPrinter::type_cast(const Expr* value, Oid type, int32 typmod) {
    const Text name = source().type_name(type, typmod);
    if (name == nullptr)
        return refuse(concat("the source may not know the type ", format_type_be(type)));
    refuse(source().refusal_of_type_modifier(type, typmod));
    put("CAST(");
    operand(value);
    put(" AS ", name, ")");
}

// A COLLATE clause has become such a node. Calls name the collation that they need, so it is enough to keep the
// column's own from clashing with another.
void PostgresPrinter::relabeled(const RelabelType* relabel) {
    const bool changes_collation = OidIsValid(relabel->resultcollid) && type_is_collatable(type_of(relabel->arg)) &&
                                   relabel->resultcollid != exprCollation(node_of(relabel->arg));
    put(changes_collation ? "(" : "");
    if (type_of(relabel->arg) == relabel->resulttype)
        expression(relabel->arg);
    else
        type_cast(relabel->arg, relabel->resulttype, -1);
    if (changes_collation)
        put(" COLLATE ", default_collation, ")");
}

void PostgresPrinter::array_cast(const ArrayCoerceExpr* coercion) {
    type_cast(coercion->arg, coercion->resulttype, coercion->resulttypmod);
    refuse(emulator().refusal_of_computing_with(coercion->arg));
    each_node(coercion->elemexpr, [&](Node* step) {
        if (const FuncExpr* call = AS(FuncExpr, step))
            refuse(source().refusal_of_call(call->funcid, call->args, call->funcresulttype));
        else if (const CoerceViaIO* through_text = AS(CoerceViaIO, step))
            refuse(source().refusal_of_text_cast(through_text));
    });
}

void PostgresPrinter::case_expression(const CaseExpr* choice) {
    // The compared value is written once for each WHEN.
    if (any_node(choice->arg,
                 [](Node* node) { return IsA(node, CaseExpr) && castNode(CaseExpr, node)->arg != nullptr; }))
        return refuse("a CASE compares the value of another");
    put("CASE");
    for (const CaseWhen* when : each<CaseWhen>(choice->args)) {
        put(" WHEN ");
        operand(test_of(choice, when));
        put(" THEN ");
        operand(when->result);
    }
    put(" ELSE ");
    operand(choice->defresult);
    put(" END");
}

void PostgresPrinter::subscripts(const SubscriptingRef* reference) {
    if (reference->refcontainertype == JSONBOID)
        refuse(source().refusal_before(14, "subscripts of jsonb"));
    else if (reference->refcontainertype >= FirstNormalObjectId && !type_is_array(reference->refcontainertype))
        refuse(source().refusal_before(14, "subscripts of an extension's type"));
    put("((");
    operand(reference->refexpr);
    put(")");
    for (int index = 0; index < list_length(reference->refupperindexpr); ++index) {
        put("[");
        for (const List* side : {reference->reflowerindexpr, reference->refupperindexpr}) {
            if (side != NIL && list_nth(side, index) != nullptr)
                operand(nth<Expr>(side, index));
            if (side == reference->refupperindexpr)
                put("]");
            else if (side != NIL)
                put(":");
        }
    }
    put(")");
}

void PostgresPrinter::subquery(const SubPlan* use) {
    const Subquery* named = subquery_at(use->plan_id);
    if (named->is_keys)
        return operand(test_on(use, named->columns));
    if (named->on_hub || !runs_at(named->rel, site_))
        return refuse("a subquery reads tables that are elsewhere");
    // Only a fragment's own operators are checked for having been sent too many rows.
    if (is_trial_ && any_rel(named->rel, [](const Rel* part) { return part->op == Op::sent; }))
        return refuse("a subquery reads tables that are elsewhere");
    if (is_trial_)
        operands(use->args);

    const Subquery subquery = opened(use);
    const auto body = [&] {
        put("(");
        if (!is_trial_)
            select(as_select(subquery.rel, subquery.columns));
        put(")");
    };
    if (use->testexpr == nullptr) {
        if (use->subLinkType != EXISTS_SUBLINK && !knows_type(use->firstColType))
            refuse(concat("the source may not know the type ", format_type_be(use->firstColType)));
        put(keyword_of(use->subLinkType));
        return body();
    }

    // The left operands, compared by one operator with the subquery's columns in order.
    const Expr* test = test_on(use, subquery.columns);
    const Vec<Expr*> terms = is_andclause(test) ? vec_of<Expr>(AS(BoolExpr, test)->args) : Vec<Expr*>{expr_of(test)};
    Text op = nullptr;
    put("((");
    for (int index = 0; index < terms.size(); ++index) {
        const OpExpr* call = AS(OpExpr, terms[index]);
        if (call == nullptr || terms.size() != subquery.columns.size() ||
            (terms.size() > 1 && !as_comparison(terms[index]).is_equality()) ||
            as_column(expr_of(strip_implicit_coercions(nth<Node>(call->args, 1)))) != subquery.columns[index])
            return refuse("a subquery is compared in an unusual way");
        if (terms.size() > 1 && call->opno >= FirstGenbkiObjectId)
            return refuse("rows are compared by an operator that is not built in");
        op = operator_name(call->opno);
        put(index > 0 ? ", " : "");
        if (is_trial_)
            refuse(refusal_of_parts(terms[index]));
        argument(nth<Expr>(call->args, 0), check_call(get_opcode(call->opno), call->args, BOOLOID, call->inputcollid),
                 true);
    }
    put(") ", op, " ", keyword_of(use->subLinkType));
    body();
    put(")");
}

void PostgresPrinter::other_expression(const Expr* expr) {
    if (const Expr* condition = narrowed_by(expr)) {
        prefilter(condition);
    } else if (const BoolExpr* terms = AS(BoolExpr, expr)) {
        put(terms->boolop == NOT_EXPR ? "(NOT " : "(");
        operands(terms->args, terms->boolop == AND_EXPR ? " AND " : " OR ");
        put(")");
    } else if (const NullTest* test = AS(NullTest, expr)) {
        null_test(test);
    } else if (const FieldSelect* selection = AS(FieldSelect, expr)) {
        field(selection);
    } else if (const BooleanTest* test = AS(BooleanTest, expr)) {
        put("(");
        operand(test->arg);
        put(boolean_tests[test->booltesttype], ")");
    } else if (const CoalesceExpr* call = AS(CoalesceExpr, expr)) {
        put("COALESCE(");
        operands(call->args);
        put(")");
    } else if (const MinMaxExpr* call = AS(MinMaxExpr, expr)) {
        const Text collation = collation_for(call->inputcollid);
        put(call->op == IS_GREATEST ? "(GREATEST" : "(LEAST");
        arguments(call->args, collation);
        refuse(source().refusal_of_order(expr));
        end_call(expr, collation);
        put(")");
    } else if (const GroupingFunc* call = AS(GroupingFunc, expr)) {
        put("GROUPING(");
        each_separated(each<Expr>(call->args), ", ", [&](const Expr* key) { expression(key); });
        put(")");
    } else if (const ArrayExpr* array = AS(ArrayExpr, expr);
               array != nullptr && source().type_name(array->array_typeid) != nullptr) {
        put("(ARRAY[");
        operands(array->elements);
        put("]::", source().type_name(array->array_typeid), ")");
    } else if (IsA(expr, RowExpr)) {
        refuse("a whole row is built on the hub");
    } else {
        refuse("the source cannot be trusted with this kind of expression");
    }
}

void PostgresPrinter::compound(const Expr* expr) {
    if (try_emulation(expr) || try_search_by_lasting_stems(expr))
        return;
    switch (nodeTag(expr)) {
    case T_Var:
        return typed_column(AS(Var, expr));
    case T_Const:
        return constant(AS(Const, expr));
    case T_FuncExpr:
        return function_call(AS(FuncExpr, expr));
    case T_OpExpr:
    case T_DistinctExpr:
    case T_NullIfExpr:
        return operator_call(reinterpret_cast<const OpExpr*>(expr));
    case T_ScalarArrayOpExpr:
        return array_comparison(AS(ScalarArrayOpExpr, expr));
    case T_RowCompareExpr:
        return row_comparison(AS(RowCompareExpr, expr));
    case T_Aggref:
        return aggregate(AS(Aggref, expr));
    case T_WindowFunc:
        return window_call(AS(WindowFunc, expr));
    case T_CaseExpr:
        return case_expression(AS(CaseExpr, expr));
    case T_SubscriptingRef:
        return subscripts(AS(SubscriptingRef, expr));
    case T_SubPlan:
        return subquery(AS(SubPlan, expr));
    case T_RelabelType:
        return relabeled(AS(RelabelType, expr));
    case T_CoerceViaIO: {
        const CoerceViaIO* coercion = AS(CoerceViaIO, expr);
        if (coercion->resulttype == TEXTOID && type_is_enum(type_of(coercion->arg)))
            return expression(coercion->arg);
        if (try_enum_widening(coercion))
            return;
        type_cast(coercion->arg, coercion->resulttype, -1);
        refuse(emulator().refusal_of_computing_with(coercion->arg));
        return refuse(source().refusal_of_text_cast(coercion));
    }
    case T_ArrayCoerceExpr:
        return array_cast(AS(ArrayCoerceExpr, expr));
    default:
        return other_expression(expr);
    }
}

void PostgresPrinter::expression(const Expr* expr) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (refusal_ != nullptr || try_parameter(expr))
        return;
    const bool is_mixed = !IsA(expr, Var) && type_is_collatable(type_of(expr)) && mixes_collations(expr);
    put(is_mixed ? "(" : "");
    compound(expr);
    if (is_mixed)
        put(" COLLATE ", default_collation, ")");
}

} // namespace braid
