// Writes the functions and casts of text that no single spelling covers, for an engine that has dialects::Extras.

#include "writer/dialect/strings.h"

#include <string_view>

#include "dialects/regex.h"
#include "pg/strings.h"
#include "pg/types.h"
#include "pg/typmods.h"
#include "query/build.h"
#include "writer/dialect/printer.h"

extern "C" {
#include <mb/pg_wchar.h>
#include <utils/fmgroids.h>
#include <utils/fmgrprotos.h>
}

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

bool is_named(const Call& call, std::initializer_list<Text> names) {
    return Vec<Text>(names).any([&](Text name) { return same_text(name, call.name); });
}

// Null unless it is a constant of the type text, and not NULL.
Text constant_text(const Expr* expr) {
    const Const* constant = AS(Const, expr);
    if (constant == nullptr || constant->constisnull || family_of(constant->consttype) != Family::text)
        return nullptr;
    return TextDatumGetCString(constant->constvalue);
}

Expr* text_of(Text string) {
    return expr_of(makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum(string), false, false));
}

// The engine prints these as PostgreSQL does, whatever the settings.
bool prints_alike(Family family) {
    return family == Family::integer || family == Family::uuid || family == Family::label || family == Family::text;
}

// Then trailing spaces can only be matched by its last %.
bool ignores_padding(const Expr* pattern) {
    const Text text = constant_text(pattern);
    return text != nullptr && std::string_view(text).ends_with('%') && strpbrk(text, " _\\") == nullptr;
}

// Some releases of PostgreSQL overflow when right() negates the least integer, and then keep the whole string.
Expr* count_of_right(Expr* count) {
    const Datum rest = DirectFunctionCall2(text_right, CStringGetTextDatum("a"), Int32GetDatum(PG_INT32_MIN));
    const Const* constant = AS(Const, count);
    if (*TextDatumGetCString(rest) == '\0' ||
        (constant != nullptr && DatumGetInt32(constant->constvalue) != PG_INT32_MIN))
        return count;
    return choose(operate(count, "=", integer(PG_INT32_MIN)), integer(PG_INT32_MAX), count);
}

} // namespace

bool is_string(const Expr* expr) {
    return pg::is_string(pg::base_type(type_of(expr)));
}

bool DialectPrinter::try_string_cast(const Expr* expr) {
    if (dialect_.extras == nullptr || !is_string(expr))
        return false;
    const bool is_padded = family_of(type_of(expr)) == Family::padded;
    if (const CoerceViaIO* printed = AS(CoerceViaIO, expr); printed != nullptr && !is_padded) {
        if (!prints_alike(family_of(type_of(printed->arg))))
            return false;
        wrapped("CAST({0} AS VARCHAR)", printed->arg);
        return true;
    }
    if (const RelabelType* relabel = AS(RelabelType, expr); relabel != nullptr && is_padded) {
        if (IsA(relabel->arg, Var))
            require_known_padding(relabel->arg);
        if (family_of(type_of(relabel->arg)) != Family::text)
            return false;
        value(call(F_RTRIM_TEXT, {relabel->arg}));
        return true;
    }
    // An explicit cast to varchar(n) or char(n) cuts the string, where an implicit one would fail.
    const FuncExpr* cut = AS(FuncExpr, expr);
    if (cut == nullptr || (cut->funcid != F_VARCHAR_VARCHAR_INT4_BOOL && cut->funcid != F_BPCHAR_BPCHAR_INT4_BOOL))
        return false;
    const int32 typmod = exprTypmod(node_of(expr));
    if (typmod < 0 || !is_always_true(nth<Expr>(cut->args, 2)))
        return false;
    Expr* start = call(F_LEFT, {cast(nth<Expr>(cut->args, 0), TEXTOID), integer(pg::declared_length(typmod))});
    value(is_padded ? call(F_RTRIM_TEXT, {start}) : start);
    return true;
}

// Both skip NULLs.
void DialectPrinter::concatenation(const Call& call) {
    put(call.name, "(");
    each_separated(call.arguments, ", ", [&](Expr* argument) {
        const Family family = family_of(type_of(argument));
        const Const* constant = AS(Const, argument);
        if (constant != nullptr && constant->consttype == UNKNOWNOID && !constant->constisnull)
            value(text_of(DatumGetCString(constant->constvalue)));
        else if (family == Family::padded)
            value(as_padded_text(argument));
        else if (prints_alike(family) || family == Family::decimal)
            value(cast(argument, TEXTOID));
        else
            refuse_inexact(concat("printing a value of the type ", format_type_be(type_of(argument))));
    });
    put(")");
}

bool DialectPrinter::try_regex(const Call& call) {
    const bool replaces = same_text(call.name, "regexp_replace");
    if (call.arguments.size() < 2 || !is_string(call.arguments[0]))
        return false;
    Vec<Text> texts = call.arguments.map(constant_text);
    texts.erase(0);
    const int most_texts = replaces ? 3 : 2;
    if (texts.contains(nullptr) || texts.size() > most_texts)
        return false;
    const Text flags = texts.size() == most_texts ? texts.back() : "";
    if (strspn(flags, replaces ? "gi" : "i") != strlen(flags))
        return false;
    const bool ignores_case = strchr(call.name, '*') != nullptr || strchr(flags, 'i') != nullptr;
    require_comparable(call.arguments[0], call.collation, false);
    if (refusal_ != nullptr || !OidIsValid(call.collation))
        return false;
    const dialects::Regex regex = dialects::translated_regex(texts[0], call.collation, ignores_case);
    if (regex.re2 == nullptr || (replaces && (!regex.has_one_way || strchr(texts[1], '\\') != nullptr)))
        return false;

    const Expr* operands[] = {call.arguments[0], text_of(regex.re2), replaces ? call.arguments[2] : nullptr,
                              text_of(strchr(flags, 'g') != nullptr ? "sg" : "s")};
    const Text form = replaces ? dialect_.extras->regex_replacement : dialect_.extras->regex_match;
    fill(*call.name == '!' ? concat("(NOT ", form, ")") : form, [&](Text name) { value(operands[*name - '0']); });
    return true;
}

// If false, `call` may have been changed into one that a spelling covers.
bool DialectPrinter::try_string_call(const Expr* expr, Call& call) {
    if (dialect_.extras == nullptr || call.name == nullptr || !(IsA(expr, OpExpr) || IsA(expr, FuncExpr)))
        return false;
    if (GetDatabaseEncoding() != PG_UTF8 && call.arguments.any(is_string)) { // the engine counts characters of UTF-8
        refuse_inexact("a function of text in the hub's encoding");
        return true;
    }
    if (is_named(call, {"concat", "concat_ws"}) && !AS(FuncExpr, expr)->funcvariadic) {
        concatenation(call);
        return true;
    }
    if (is_named(call, {"right"}))
        call.arguments[1] = count_of_right(call.arguments[1]);
    const bool is_like = is_named(call, {"~~", "!~~", "~~*", "!~~*"});
    const bool is_regex = is_named(call, {"~", "!~", "~*", "!~*", "regexp_like", "regexp_replace"});
    if ((is_like || is_regex) && family_of(type_of(call.arguments[0])) == Family::padded) {
        Expr*& subject = call.arguments[0];
        subject = is_like && ignores_padding(call.arguments[1]) ? cast(subject, TEXTOID) : as_padded_text(subject);
    }
    return is_regex && try_regex(call);
}

} // namespace braid
