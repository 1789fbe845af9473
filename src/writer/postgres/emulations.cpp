#include "writer/postgres/emulations.h"

#include "pg/infinite_intervals.h"
#include "pg/types.h"
#include "query/build.h"

extern "C" {
#include <utils/fmgroids.h>
#include <utils/fmgrprotos.h>
}

namespace braid {
namespace {

Text largest() {
    return concat("'", pg::largest_interval, "'::interval");
}

Text smallest() {
    return concat("'", pg::smallest_interval, "'::interval");
}

// The decimal text of a number such as -0x1F. It has any length, and a subquery would cost the source its parallel
// plan. So the digits become the path -((0*$+1)*$+15), in which $ is the base.
Text in_decimal(Text number) {
    const Text digits = psprintf("substring(lower(%s), '0[box]([0-9a-f_]+)')", number);
    const Text base = psprintf("to_jsonb(2 * strpos('b..o...x', substring(lower(%s), '[box]')))", number);
    const Text opening = psprintf("substring(%s, '-'), regexp_replace(%s, '[^_]', '(', 'g')", number, digits);
    const Text steps =
        psprintf(R"(regexp_replace(regexp_replace(%s, '[0-9]', E'*$+\\&)', 'g'), '[a-f]', E'*$+1\\&)', 'g'))", digits);
    return psprintf("jsonb_path_query_first(%s, translate(concat(%s, '0', %s), 'abcdef_', '012345')::jsonpath)::text",
                    base, opening, steps);
}

// Version 16 reads 1_000, 0x1F, 0o17 and 0b11, and no longer reads 1e 3. Most rows need only the first test.
Text form_of_number_from_text(Oid type) {
    const Text number = R"(({0} COLLATE "C"))";
    const Text has_base = "'^[[:space:]]*[+-]?0(x(_?[0-9a-f])+|o(_?[0-7])+|b(_?[01])+)[[:space:]]*$'";
    return concat("CAST(CASE WHEN ", number, " !~* '[_box]|e[[:space:]]' THEN ", number,
                  concat(" WHEN ", number, " ~* ", has_base, " THEN ", in_decimal(number)),
                  concat(" WHEN ", number, " ~* 'e[[:space:]]' THEN quote_literal(", number, ")"),
                  concat(" ELSE regexp_replace(", number, ", '(?<=[0-9])_(?=[0-9])', '', 'g')"), " END AS ",
                  format_type_be(type), ")");
}

// Version 17 gives an infinite interval where either moment is infinite, and fails if both are the same one.
Text form_of_difference(Text if_finite) {
    return concat("(CASE WHEN isfinite({0}) AND isfinite({1}) THEN ", if_finite, " WHEN {0} > {1} THEN ", largest(),
                  " WHEN {0} < {1} THEN ", smallest(), " ELSE {0} - {1} END)");
}

// Version 15 overflows silently into the other sign. The product fails as later versions do.
constexpr Text checked_subtraction =
    "CASE WHEN ({0} > {1}) = ({0} - {1} > '0') THEN {0} - {1} ELSE ({0} - {1}) * 1e300::float8 END";

// Of an infinite interval, the parts that grow without end are infinite, and those that go round are null.
Text form_of_part(Oid function, const Const* unit) {
    if (unit == nullptr || unit->constisnull)
        return nullptr;
    const Text name = TextDatumGetCString(unit->constvalue);
    const auto is_named = [&](Text known) { return pg_strcasecmp(known, name) == 0; };
    const bool grows = Vec<Text>{"epoch", "year", "years", "day", "days", "hour", "hours"}.any(is_named);
    if (!grows && !Vec<Text>{"month", "months", "minute", "minutes", "second", "seconds"}.any(is_named))
        return nullptr;
    return concat("(CASE {1} WHEN ", largest(), grows ? " THEN 'Infinity'" : " THEN NULL", " WHEN ", smallest(),
                  grows ? " THEN '-Infinity'" : " THEN NULL", " ELSE ", quote_identifier(get_func_name(function)),
                  "({0}, {1}) END)");
}

bool is_difference(Oid function) {
    return Vec<Oid>{F_TIMESTAMP_MI, F_TIMESTAMPTZ_MI, F_AGE_TIMESTAMP_TIMESTAMP, F_AGE_TIMESTAMPTZ_TIMESTAMPTZ}
        .contains(function);
}

bool only_compares_or_passes_on(Oid function) {
    return Vec<Oid>{F_INTERVAL_EQ, F_INTERVAL_NE,  F_INTERVAL_LT,    F_INTERVAL_LE,    F_INTERVAL_GT,
                    F_INTERVAL_GE, F_MIN_INTERVAL, F_MAX_INTERVAL,   F_COUNT_ANY,      F_ARRAY_AGG_ANYNONARRAY,
                    F_FIRST_VALUE, F_LAST_VALUE,   F_LAG_ANYELEMENT, F_LEAD_ANYELEMENT}
        .contains(function);
}

bool holds_intervals(const Expr* value) {
    const Oid type = pg::base_type(type_of(value));
    if (type < FirstGenbkiObjectId)
        return type == INTERVALOID || type == INTERVALARRAYOID;
    return get_base_element_type(type) == INTERVALOID;
}

Expr* number(Text digits) {
    const Datum value = DirectFunctionCall3(numeric_in, CStringGetDatum(digits), InvalidOid, Int32GetDatum(-1));
    return expr_of(makeConst(NUMERICOID, -1, InvalidOid, -1, value, false, false));
}

// A number, or an array of them, with the type's outermost magnitude in place of each infinity.
Expr* with_finite_numbers(Expr* value) {
    Expr* result = value;
    for (const Text sign : {"+", "-"}) {
        Expr* infinite = number(concat(sign, "Infinity"));
        Expr* finite = number(concat(sign, "9e131071"));
        if (type_of(value) == NUMERICOID) {
            result = choose(operate(value, "=", infinite), finite, result);
        } else {
            result = call(F_ARRAY_REPLACE, {result, infinite, finite});
            castNode(FuncExpr, result)->funcresulttype = NUMERICARRAYOID;
        }
    }
    return result;
}

} // namespace

bool Emulator::may_be_infinite(const Expr* value) const {
    check_stack_depth();
    if (!holds_intervals(value))
        return false;
    if (const Const* constant = AS(Const, value))
        return !constant->constisnull &&
               pg::has_infinite_interval(getBaseType(constant->consttype), constant->constvalue);
    if (is_parameter_(value, writer_))
        return true;
    const auto any_of = [&](const List* parts) {
        return vec_of<Expr>(parts).any([&](const Expr* part) { return may_be_infinite(part); });
    };
    if (const Var* column = AS(Var, value)) // only the tables of such a source are sure to hold none
        return !OidIsValid(type_of(column->varno).table);
    if (const FuncExpr* call = AS(FuncExpr, value))
        return is_difference(call->funcid) || any_of(call->args);
    if (const OpExpr* call = AS(OpExpr, value))
        return is_difference(get_opcode(call->opno)) || any_of(call->args);
    if (const RelabelType* relabel = AS(RelabelType, value))
        return may_be_infinite(relabel->arg);
    if (const CoalesceExpr* call = AS(CoalesceExpr, value))
        return any_of(call->args);
    return true;
}

bool Emulator::may_be_stand_in(const Expr* value) const {
    return may_be_infinite(value) && source_.takes_stand_ins();
}

Text Emulator::refusal_of_computing_with(const Expr* value) const {
    if (value == nullptr || !may_be_stand_in(value))
        return nullptr;
    return "the source's version cannot compute with an infinite interval";
}

Text Emulator::refusal_of_arguments(Oid function, const List* arguments) const {
    for (const Expr* argument : each<Expr>(arguments))
        if (holds_intervals(argument) && !only_compares_or_passes_on(function))
            if (const Text refusal = refusal_of_computing_with(argument))
                return refusal;
    return nullptr;
}

Emulation Emulator::of_text_cast(const CoerceViaIO* cast) const {
    const Oid from = getBaseType(type_of(cast->arg)), to = cast->resulttype;
    if ((from != TEXTOID && from != VARCHAROID) || !Vec<Oid>{INT2OID, INT4OID, INT8OID, NUMERICOID}.contains(to))
        return {};
    const int oldest = to == NUMERICOID ? 14 : remote::oldest_source_version; // 14 reads Infinity
    if (!source_.lacks_change(16, oldest))
        return {};
    return {form_of_number_from_text(to), {cast->arg}};
}

// A moment plus or minus an interval. Version 17 negates the interval with a check that the older subtraction lacks.
Text Emulator::form_of_shift(Oid function, const List* arguments, Oid result_type, bool subtracts) const {
    const Text plain = subtracts ? "({0} + (- {1}))" : "({0} + {1})";
    if (!may_be_stand_in(nth<Expr>(arguments, 1))) {
        const bool is_refused = subtracts && source_.refusal_of_call(function, arguments, result_type) != nullptr;
        return is_refused && source_.lacks_change(17, 15) ? plain : nullptr;
    }
    const Text moment = concat("CAST({0} AS ", format_type_be(result_type), ")");
    // The last arm is null for a null, and fails for the opposite infinity.
    const auto towards = [&](Text end, Text opposite) {
        return psprintf("CASE WHEN %s <> '%s' THEN '%s' ELSE %s + (%s - %s) END", moment, opposite, end, moment, moment,
                        moment);
    };
    return concat("(CASE {1} WHEN ", subtracts ? smallest() : largest(), " THEN ", towards("infinity", "-infinity"),
                  " WHEN ", subtracts ? largest() : smallest(), " THEN ", towards("-infinity", "infinity"), " ELSE ",
                  plain, " END)");
}

Text Emulator::form_of_call(Oid function, const List* arguments, Oid result_type) const {
    switch (function) {
    case F_BOOL_JSONB:
    case F_INT2_JSONB:
    case F_INT4_JSONB:
    case F_INT8_JSONB:
    case F_FLOAT4_JSONB:
    case F_FLOAT8_JSONB:
    case F_NUMERIC_JSONB: // version 18 turns JSON's null into SQL's
        if (!source_.lacks_change(18, remote::oldest_source_version))
            return nullptr;
        return concat("CAST(NULLIF({0}, 'null'::jsonb) AS ", format_type_be(result_type), ")");
    case F_TIMESTAMP_MI:
    case F_TIMESTAMPTZ_MI:
        if (source_.lacks_change(17, 15))
            return source_.takes_stand_ins() ? form_of_difference(checked_subtraction) : nullptr;
        return source_.lacks_change(16, 15) ? concat("(", checked_subtraction, ")") : nullptr;
    case F_AGE_TIMESTAMP_TIMESTAMP:
    case F_AGE_TIMESTAMPTZ_TIMESTAMPTZ:
        return source_.takes_stand_ins() ? form_of_difference("age({0}, {1})") : nullptr;
    case F_DATE_PL_INTERVAL:
    case F_TIMESTAMP_PL_INTERVAL:
    case F_TIMESTAMPTZ_PL_INTERVAL:
        return form_of_shift(function, arguments, result_type, false);
    case F_DATE_MI_INTERVAL:
    case F_TIMESTAMP_MI_INTERVAL:
    case F_TIMESTAMPTZ_MI_INTERVAL:
        return form_of_shift(function, arguments, result_type, true);
    case F_EXTRACT_TEXT_INTERVAL:
    case F_DATE_PART_TEXT_INTERVAL:
        if (!may_be_stand_in(nth<Expr>(arguments, 1)))
            return nullptr;
        return form_of_part(function, AS(Const, linitial(arguments)));
    default:
        return nullptr;
    }
}

Emulation Emulator::of_call(Oid function, const List* arguments, Oid result_type) const {
    const Text form = form_of_call(function, arguments, result_type);
    return form != nullptr ? Emulation{form, vec_of<Expr>(arguments)} : Emulation{};
}

// One infinite value decides a sum or an average. With both infinities, the addition fails as the hub's would.
Emulation Emulator::of_aggregate(const Aggref* call) const {
    if (call->aggfnoid != F_SUM_INTERVAL && call->aggfnoid != F_AVG_INTERVAL)
        return {};
    Expr* value = nth<TargetEntry>(call->args, 0)->expr;
    if (call->aggdistinct != NIL || call->aggorder != NIL || !may_be_stand_in(value))
        return {};
    const Text filter = call->aggfilter != nullptr ? " FILTER (WHERE {1})" : "";
    const Text most = concat("max({0})", filter), least = concat("min({0})", filter);
    const Text finite =
        psprintf("%s(NULLIF(NULLIF({0}, %s), %s))%s", get_func_name(call->aggfnoid), largest(), smallest(), filter);
    const Text form =
        psprintf("(CASE WHEN %s = %s THEN CASE WHEN %s = %s THEN %s + %s ELSE %s END "
                 "WHEN %s = %s THEN %s ELSE %s END)",
                 most, largest(), least, smallest(), most, largest(), largest(), least, smallest(), smallest(), finite);
    return {form, call->aggfilter != nullptr ? Vec<Expr*>{value, call->aggfilter} : Vec<Expr*>{value}};
}

// Versions before 14 reject an infinite number, so the hub replaces one in a parameter before it sends that.
Emulation Emulator::of_number_comparison(Oid op, const List* arguments, Text quantifier) const {
    const Vec<Oid> comparisons{F_NUMERIC_EQ, F_NUMERIC_NE, F_NUMERIC_LT, F_NUMERIC_LE, F_NUMERIC_GT, F_NUMERIC_GE};
    if (!comparisons.contains(get_opcode(op)) || !source_.was_seen_before(14))
        return {};
    const auto is_replaced = [&](const Expr* side) {
        return (type_of(side) == NUMERICOID || type_of(side) == NUMERICARRAYOID) && is_parameter_(side, writer_);
    };
    const Vec<Expr*> sides = vec_of<Expr>(arguments);
    if (!sides.any(is_replaced) || (*quantifier != '\0' && !is_replaced(sides[1])))
        return {};
    return {concat("({0} ", get_opname(op), quantifier, " ({1}))"),
            sides.map([&](Expr* side) { return is_replaced(side) ? with_finite_numbers(side) : side; })};
}

Emulation Emulator::emulation_of(const Expr* expr) const {
    if (const CoerceViaIO* cast = AS(CoerceViaIO, expr))
        return of_text_cast(cast);
    if (const FuncExpr* call = AS(FuncExpr, expr))
        return of_call(call->funcid, call->args, call->funcresulttype);
    if (const OpExpr* call = AS(OpExpr, expr)) {
        if (call->opresulttype == BOOLOID)
            return of_number_comparison(call->opno, call->args, "");
        return of_call(get_opcode(call->opno), call->args, call->opresulttype);
    }
    if (const ScalarArrayOpExpr* call = AS(ScalarArrayOpExpr, expr))
        return of_number_comparison(call->opno, call->args, call->useOr ? " ANY" : " ALL");
    if (const Aggref* call = AS(Aggref, expr))
        return of_aggregate(call);
    return {};
}

} // namespace braid
