// Writes the operators and functions of jsonb for an engine that has dialects::Extras, which holds one as JSON text.

#include <algorithm>

#include "pg/compat_numbers.h"
#include "query/build.h"
#include "writer/dialect/numbers/written.h"
#include "writer/dialect/printer.h"

extern "C" {
#include <mb/pg_wchar.h>
#include <utils/array.h>
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

constexpr int most_steps = 32; // each is a call around the one before

constexpr std::pair<Oid, Text> forms[] = {
    {F_JSONB_OBJECT_FIELD, "braid_json_member({0}, {1})"},
    {F_JSONB_OBJECT_FIELD_TEXT, "braid_json_member_text({0}, {1})"},
    {F_JSONB_ARRAY_ELEMENT, "braid_json_element({0}, {1})"},
    {F_JSONB_ARRAY_ELEMENT_TEXT, "braid_json_element_text({0}, {1})"},
    {F_JSONB_EXISTS, "braid_json_exists({0}, {1})"},
    {F_JSONB_CONTAINS, "braid_json_contains({0}, {1})"},
    {F_JSONB_CONTAINED, "braid_json_contains({1}, {0})"},
    {F_JSONB_EQ, "braid_json_equal({0}, {1})"},
    {F_JSONB_NE, "(NOT braid_json_equal({0}, {1}))"},
    {F_JSONB_TYPEOF, "braid_json_type({0})"},
    {F_JSONB_ARRAY_LENGTH, "braid_json_length({0})"},
};

constexpr Oid casts[] = {F_BOOL_JSONB,   F_INT2_JSONB,   F_INT4_JSONB,   F_INT8_JSONB,
                         F_FLOAT4_JSONB, F_FLOAT8_JSONB, F_NUMERIC_JSONB};

bool is_jsonb(const Expr* expr) {
    return getBaseType(type_of(expr)) == JSONBOID;
}

Expr* at_path(Expr* document, const Vec<Expr*>& steps) {
    if (steps.size() > most_steps)
        return nullptr;
    Expr* found = written("{0}", {document}, JSONBOID);
    for (Expr* step : steps)
        found = written("braid_json_step({0}, CAST({1} AS VARCHAR))", {found, step}, JSONBOID);
    return found;
}

Expr* at_constant_path(Expr* document, const Expr* array) {
    const Const* path = AS(Const, array);
    if (path == nullptr || path->constisnull)
        return nullptr;
    Datum* values = nullptr;
    bool* nulls = nullptr;
    int count = 0;
    deconstruct_array(DatumGetArrayTypeP(path->constvalue), TEXTOID, -1, false, TYPALIGN_INT, &values, &nulls, &count);
    Vec<Expr*> steps;
    for (int index = 0; index < count; ++index)
        steps.push(expr_of(makeConst(TEXTOID, -1, InvalidOid, -1, values[index], nulls[index], false)));
    return at_path(document, steps);
}

// A float is made of a numeric, as on the hub.
Expr* cast_of_scalar(Expr* document, Oid type) {
    const Text arguments = concat("({0}, '", format_type_be(type), "', {1})");
    const Vec<Expr*> given = {document, boolean(pg::casts_json_null)};
    if (dialects::family_of(type) == dialects::Family::integer)
        return written(concat("CAST(braid_json_integer", arguments, " AS ", integer_type_name(type), ")"), given, type);
    Expr* text = written(concat("braid_json_scalar", arguments), given, TEXTOID);
    if (type == BOOLOID)
        return written("({0} = 'true')", {text}, type);
    return type == NUMERICOID ? text : written("{0}", {cast(cast(text, NUMERICOID), type)}, type);
}

Expr* of_function(Oid function, List* given, Oid type, auto as_operand) {
    if (std::ranges::count(casts, function) > 0)
        return cast_of_scalar(as_operand(nth<Expr>(given, 0)), type);
    if (function == F_JSONB_EXTRACT_PATH || function == F_JSONB_EXTRACT_PATH_TEXT) {
        Expr* found = at_constant_path(as_operand(nth<Expr>(given, 0)), nth<Expr>(given, 1));
        return found != nullptr && type == TEXTOID ? written("braid_json_whole_text({0})", {found}, type) : found;
    }
    for (const auto& [listed, form] : forms)
        if (listed == function)
            return written(form, vec_of<Expr>(given).map(as_operand), type);
    return nullptr;
}

// Null if it is something else, or the engine has no function for it.
Expr* written_call(const Expr* expr, auto as_operand) {
    if (const OpExpr* call = AS(OpExpr, expr))
        return of_function(get_opcode(call->opno), call->args, call->opresulttype, as_operand);
    if (const FuncExpr* call = AS(FuncExpr, expr))
        return of_function(call->funcid, call->args, call->funcresulttype, as_operand);
    if (const SubscriptingRef* part = AS(SubscriptingRef, expr); part != nullptr && part->refassgnexpr == nullptr)
        return is_jsonb(part->refexpr) ? at_path(as_operand(part->refexpr), vec_of<Expr>(part->refupperindexpr))
                                       : nullptr;
    const CoerceViaIO* printed = AS(CoerceViaIO, expr);
    if (printed != nullptr && printed->resulttype == TEXTOID && is_jsonb(printed->arg))
        return written("braid_json_printed({0})", {printed->arg}, TEXTOID);
    return nullptr;
}

} // namespace

bool DialectPrinter::try_json_call(const Expr* expr) {
    if (dialect_.extras == nullptr || GetDatabaseEncoding() != PG_UTF8) // whose bytes decide the order of keys
        return false;
    // The engine could not hash a join by this, as the hub can.
    const OpExpr* test = AS(OpExpr, expr);
    const auto is_of_rows = [&](const Expr* side) { return reads_rows(side); };
    if (test != nullptr && get_opcode(test->opno) == F_JSONB_EQ && vec_of<Expr>(test->args).all(is_of_rows))
        return false;
    // The hub sends its own jsonb values as text.
    const Expr* call = written_call(expr, [&](Expr* operand) {
        if (!is_jsonb(operand))
            return operand;
        if (!reads_rows(operand))
            return fold(cast(operand, TEXTOID));
        const RelabelType* of_domain = AS(RelabelType, operand);
        return of_domain != nullptr ? of_domain->arg : operand;
    });
    if (call != nullptr)
        written_value(call);
    return call != nullptr;
}

} // namespace braid
