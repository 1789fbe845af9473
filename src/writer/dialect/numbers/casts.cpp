// Casts between numbers and from text, and other functions of a numeric that yield another type.

#include "pg/compat_numbers.h"
#include "query/build.h"
#include "writer/dialect/numbers/numbers.h"

namespace braid {

Expr* from_text(const Expr* expr) {
    const CoerceViaIO* conversion = AS(CoerceViaIO, expr);
    if (conversion == nullptr || dialects::family_of(type_of(conversion->arg)) != dialects::Family::text)
        return nullptr;
    const Oid type = conversion->resulttype;
    if (type != NUMERICOID && type != INT2OID && type != INT4OID && type != INT8OID)
        return nullptr;
    const Text function = type == NUMERICOID ? "braid_read_number" : "braid_read_integer";
    Expr* number = written(concat(function, "({0}, '", format_type_be(type), "', {1})"),
                           {conversion->arg, boolean(pg::reads_prefixes_and_underscores)});
    return type == NUMERICOID ? number : written(concat("CAST({0} AS ", integer_type_name(type), ")"), {number});
}

Expr* Numbers::from_numeric(const Expr* expr, const Call& call) {
    constexpr int digits_of_a_double = 15;
    const auto is = [&](Text name) { return same_text(call.name, name); };
    const bool is_whole = is("int2") || is("int4") || is("int8");
    if (!is_whole && !is("float4") && !is("float8") && !is("scale"))
        return nullptr;
    const Number number = of(call.arguments[0]);
    if (is_whole) {
        Expr* value = number.form.is_wide() ? written("braid_whole({0})", {number.value}) : number.value;
        return written(concat("CAST({0} AS ", integer_type_name(type_of(expr)), ")"), {value});
    }
    if (is("scale")) {
        return written("CASE WHEN braid_abs({0}) < braid_numeric('Infinity') THEN {1} END",
                       {number.value, display_scale(number)});
    }
    if (is("float4"))
        return written("braid_single({0})", {number.value});
    // The engine divides one double by another, which rounds rightly if both are exact.
    const bool is_short = !number.form.is_wide() && number.form.digits() <= digits_of_a_double;
    return written(is_short ? "CAST({0} AS DOUBLE)" : "braid_double({0})", {number.value});
}

} // namespace braid
