// Arithmetic of integers. The engine notices an overflow in the type of the operands, which may be stored in a narrower
// one than they are declared with. So they are cast to the type of PostgreSQL's result.

#include "dialects/literals.h"
#include "query/build.h"
#include "query/expr.h"
#include "writer/dialect/numbers/numbers.h"

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

bool is_integer(const Expr* expr) {
    return family_of(type_of(expr)) == Family::integer;
}

bool is_integer_cast(const Call& call) {
    return same_text(call.name, "int2") || same_text(call.name, "int4") || same_text(call.name, "int8");
}

Expr* cast_like(const Expr* model, Expr* value) {
    return written(concat("CAST({0} AS ", integer_type_name(type_of(model)), ")"), {value});
}

// Such a literal takes the type of the other operand.
bool is_small_positive(const Expr* expr) {
    const Const* constant = AS(Const, expr);
    if (constant == nullptr || constant->constisnull)
        return false;
    const int64 value = strtoll(dialects::text_of(constant->consttype, constant->constvalue), nullptr, 10);
    return value > 0 && value <= PG_INT16_MAX;
}

Expr* binary_call(const Expr* expr, Text name, Expr* left, Expr* right) {
    const bool is_division = same_text(name, "/");
    if ((is_division || same_text(name, "%")) && !is_small_positive(right)) {
        const Text function = is_division ? "braid_integer_divide" : "braid_integer_mod";
        return cast_like(expr, written(concat(function, "(CAST({0} AS BIGINT), CAST({1} AS BIGINT))"), {left, right}));
    }
    const Vec<Expr*> operands{cast_like(expr, left), is_small_positive(right) ? right : cast_like(expr, right)};
    if (is_division)
        return written("({0} // {1})", operands);
    if (same_text(name, "#"))
        return written("xor({0}, {1})", operands);
    const bool is_alike = strlen(name) == 1 && strchr("+-*%&|", *name) != nullptr;
    return is_alike ? written(concat("({0} ", name, " {1})"), operands) : nullptr;
}

bool may_overflow(const Expr* expr) {
    const Call call = as_call(expr);
    if (call.name == nullptr || !is_integer(expr) || !call.arguments.all(is_integer))
        return false;
    if (is_integer_cast(call))
        return get_typlen(type_of(expr)) < get_typlen(type_of(call.arguments[0])) || may_overflow(call.arguments[0]);
    if (same_text(call.name, "/"))
        return !is_small_positive(call.arguments[1]);
    return same_text(call.name, "+") || same_text(call.name, "-") || same_text(call.name, "*");
}

} // namespace

// The engine would turn i + 1 > 5 into i > 4, and b::int > 5 into b > 5, which never fail. It cannot see through an OR.
Expr* with_overflow_check(const Expr* expr) {
    if (!may_overflow(expr))
        return expr_of(expr);
    return operate(expr_of(expr), "|", cast(integer(0), type_of(expr)));
}

Text integer_type_name(Oid type) {
    if (type == INT2OID)
        return "SMALLINT";
    return type == INT4OID ? "INTEGER" : "BIGINT";
}

Expr* integer_call(const Expr* expr, const Call& call) {
    const Vec<Expr*>& given = call.arguments;
    const auto is = [&](Text name) { return same_text(call.name, name); };
    if (!is_integer(expr))
        return nullptr;
    if (given.size() == 2 && given.all(is_integer))
        return binary_call(expr, call.name, given[0], given[1]);
    if (given.size() != 1)
        return nullptr;

    const bool is_cast = is_integer_cast(call);
    const Family family = family_of(type_of(given[0]));
    if (is_cast && (family == Family::real || family == Family::single))
        return cast_like(expr, written("braid_float_whole({0})", given));
    if (family != Family::integer)
        return nullptr;
    Expr* operand = cast_like(expr, given[0]);
    if (is_cast || is("+"))
        return operand;
    if (is("abs"))
        return written("abs({0})", {operand});
    return is("-") || is("~") ? written(concat("(", call.name, " {0})"), {operand}) : nullptr;
}

} // namespace braid
