// Compares and orders enum values, which a statement holds as their labels.
//   hub:    WHERE mood > 'calm'
//   source: WHERE array_position('{sad,calm,glad}', mood::text) > 2
// So the order is the hub's whatever type the source's column has, and a label that the hub lacks is an error.

#include "pg/enums.h"
#include "catalog/imported_facts.h"
#include "dialects/literals.h"
#include "pg/arrays.h"
#include "pg/labels.h"
#include "remote/rows/unknown_labels.h"
#include "writer/postgres/printer.h"

extern "C" {
#include <common/string.h>
#include <utils/fmgroids.h>
#include <utils/syscache.h>
}

namespace braid {
namespace {

// The hub's type may have labels that only another source has gained. Here they would be an error.
bool were_imported(const Vec<Text>& labels, const Rel* scan, Col column) {
    const auto is_in = [&](const catalog::Fact& fact) {
        if (fact.kind != catalog::FactKind::labels || fact.columns[0] != origin_of(scan, column))
            return false;
        const Vec<Text> imported = pg::texts_in(fact.condition);
        return labels.all([&](Text label) { return label == nullptr || pg::are_within({label}, imported); });
    };
    return scan->table->copies.all(
        [&](const Copy& copy) { return catalog::imported_facts(copy.relid)->facts.any(is_in); });
}

} // namespace

void PostgresPrinter::enum_labels(Oid type) {
    replan_on_change_of(ENUMOID);
    constant(makeConst(TEXTARRAYOID, -1, InvalidOid, -1, pg::text_array(pg::labels_of(type)), false, false));
}

void PostgresPrinter::enum_label(const Expr* value) {
    if (IsA(value, Const) || !try_parameter(pg::through_text(expr_of(value), TEXTOID)))
        expression(value);
}

void PostgresPrinter::enum_rank(const Expr* value) {
    const Oid type = type_of(value);
    put("COALESCE(array_position(");
    enum_labels(type);
    put(", ");
    enum_label(value);
    put("), CAST('", remote::before_unknown_label, "' || ");
    enum_label(value);
    put(" || '", remote::after_unknown_label, "' AS integer))");
}

// The source's own order lets it use an index. A plan that orders an imported enum has its labels confirmed.
void PostgresPrinter::enum_sort_value(const Expr* value) {
    const Binding* binding = is_trial_ ? nullptr : binding_of(as_column(value));
    if (binding != nullptr && binding->has_confirmed_labels && !current_->is_grouped && current_->distinct_on.empty())
        put(binding->bare);
    else
        enum_rank(value);
}

// `mood::text::wider_mood`, as a view over shards may have it, leaves the label as it is. With a label that the other
// type lacks, it could fail.
bool PostgresPrinter::try_enum_widening(const CoerceViaIO* cast) {
    const CoerceViaIO* label = AS(CoerceViaIO, cast->arg);
    if (label == nullptr || label->resulttype != TEXTOID)
        return false;
    if (!type_is_enum(cast->resulttype) || !type_is_enum(type_of(label->arg)))
        return false;
    replan_on_change_of(ENUMOID);
    if (!pg::are_within(pg::labels_of(type_of(label->arg)), pg::labels_of(cast->resulttype)))
        return false;
    expression(label->arg);
    return true;
}

// An index on the column serves only a comparison in the source's own type, which a literal without a type gets.
// The plan has the label confirmed.
bool PostgresPrinter::try_enum_search(const Expr* condition) {
    const OpExpr* single = AS(OpExpr, condition);
    const ScalarArrayOpExpr* list = AS(ScalarArrayOpExpr, condition);
    if (single == nullptr && (list == nullptr || !list->useOr))
        return false;
    if (get_opcode(single != nullptr ? single->opno : list->opno) != F_ENUM_EQ)
        return false;
    const List* sides = single != nullptr ? single->args : list->args;
    const Binding* binding = binding_of(as_column(nth<Expr>(sides, 0)));
    const Const* sought = AS(Const, lsecond(sides));
    if (binding == nullptr || !binding->has_confirmed_labels || sought == nullptr || sought->constisnull)
        return false;
    const Text text = dialects::text_of(sought->consttype, sought->constvalue);
    if (!were_imported(single != nullptr ? Vec<Text>{text} : pg::texts_in(text), binding->leaf, binding->column))
        return false;
    const Text literal = quote_literal_cstr(text);
    if (!pg_is_ascii(literal) && !remote::has_hub_encoding(endpoint_of(site_), contact()))
        return false;
    put("(", binding->bare, " = ", single != nullptr ? literal : concat("ANY (", literal, ")"), ")");
    return true;
}

// Labels are equal exactly when the values are.
bool PostgresPrinter::try_enum_comparison(Oid function, const List* arguments, Text op) {
    const bool orders =
        function == F_ENUM_LT || function == F_ENUM_LE || function == F_ENUM_GT || function == F_ENUM_GE;
    if (!orders && function != F_ENUM_EQ && function != F_ENUM_NE)
        return false;
    const Expr* left = nth<Expr>(arguments, 0);
    const Expr* right = nth<Expr>(arguments, 1);
    const bool is_list = type_is_array(type_of(right));
    if (is_list && (orders || !IsA(right, Const)))
        return false;
    put("(");
    if (orders) {
        enum_rank(left);
        put(" ", op, " ");
        enum_rank(right);
        put(")");
        return true;
    }
    expression(left);
    put(" ", op, " (");
    expression(right);
    put(is_list ? "::text[]))" : "))");
    return true;
}

bool PostgresPrinter::try_enum_extreme(const Aggref* call) {
    if (call->aggfnoid != F_MIN_ANYENUM && call->aggfnoid != F_MAX_ANYENUM)
        return false;
    put("((");
    enum_labels(call->aggtype);
    put(")[", get_func_name(call->aggfnoid), "(");
    enum_rank(nth<TargetEntry>(call->args, 0)->expr);
    put(")");
    filter_clause(call->aggfilter);
    put("])");
    return true;
}

} // namespace braid
