// Comparisons of numerics.

#include "query/build.h"
#include "writer/dialect/numbers/numbers.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

Text mirrored(Text op) {
    if (same_text(op, "=") || same_text(op, "<>"))
        return op;
    return concat(op[0] == '<' ? ">" : "<", op + 1);
}

// The decimal that may stand for a wide number on the right of `op`. The rows on the left, which are often many more,
// then need no conversion.
//   price > 2.666...    becomes    price > 2.66
Expr* placed_among(NumberForm form, Text op, const Number& wide) {
    int side = 0;
    if (same_text(op, ">") || same_text(op, "<="))
        side = -1;
    else if (same_text(op, "<") || same_text(op, ">="))
        side = 1;
    Expr* place = written(psprintf("braid_place({0}, %d, %d, %d)", form.digits(), form.scale, side), {wide.value});
    Expr* units = cast_to_decimal(place, form.digits() + 1, 0);
    return form.scale == 0 ? units : written(psprintf("({0} * 0.%0*d)", form.scale, 1), {units});
}

Expr* text_constant(Text text) {
    return expr_of(makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum(text), false, false));
}

} // namespace

Expr* Numbers::comparison(const Number& left, Text op, const Number& right) {
    if (left.form.is_wide() && !right.form.is_wide())
        return comparison(right, mirrored(op), left);
    // Most files hold decimals, which then need no conversion.
    if (left.is_literal && !left.form.is_wide() && right.given != nullptr)
        return written(concat("(braid_order({0}, {1}) ", op, " 0)"), {left.value, right.given}, BOOLOID);
    const Text form = concat("({0} ", op, " {1})");
    if (right.form.is_wide() && !left.form.is_wide() && left.form.digits() < most_decimal_digits)
        return written(form, {left.value, placed_among(left.form, op, right)}, BOOLOID);
    return written(form, as_comparable({left, right}), BOOLOID);
}

// No number of two places lies between 1.551 and 1.559. An engine that sees this reads no row, and so never meets the
// 1.555 that proves a presumed scale wrong. It draws no conclusions from a cast.
Expr* Numbers::unforeseeable(Expr* test) {
    return written("CAST(CAST({0} AS TINYINT) AS BOOLEAN)", {test}, BOOLOID);
}

// The hub gives the array, and sends its elements as one text.
Expr* Numbers::membership(const Number& left, const Expr* array) {
    Expr* elements =
        call(F_ARRAY_TO_STRING_ANYARRAY_TEXT_TEXT, {expr_of(array), text_constant(" "), text_constant("?")});
    return written("CASE WHEN {1} = '' THEN FALSE WHEN {1} IS NOT NULL THEN braid_key({0}) IN "
                   "(SELECT braid_key(NULLIF(n, '?')) FROM unnest(string_split(NULLIF({1}, ''), ' ')) e(n)) END",
                   {left.value, elements}, BOOLOID);
}

} // namespace braid
