#include "writer/dialect/numbers/number.h"

#include "dialects/literals.h"
#include "query/build.h"

namespace braid {
namespace {

// Of a numeric's text, which has no exponent.
NumberForm form_of_literal(Text text) {
    Units units = 0;
    for (Text next = text; *next != '\0'; ++next) {
        if (*next == '-' || *next == '.')
            continue;
        if (*next < '0' || *next > '9' || units >= units_of_power(most_decimal_digits - 2))
            return {};
        units = units * 10 + (*next - '0');
    }
    const Text point = strchr(text, '.');
    return NumberForm::of_decimals(units, point != nullptr ? static_cast<int>(strlen(point + 1)) : 0);
}

} // namespace

Number number_of(const Const* constant) {
    if (constant->constisnull)
        return {{NumberForm::null}, written("CAST(NULL AS DECIMAL(1, 0))")};
    const Text text = dialects::text_of(constant->consttype, constant->constvalue);
    const NumberForm form = form_of_literal(text);
    return {form, written(form.is_wide() ? concat("braid_numeric('", text, "')") : text), nullptr, true};
}

Number wide_number(Text form, const Vec<Expr*>& arguments) {
    return {{}, written(form, arguments)};
}

Expr* as_argument(const Number& number) {
    if (number.form.kind == NumberForm::scaled)
        return written("braid_with_scale({0}, {1})", {number.value, number.scale});
    return as_bare_argument(number);
}

Expr* as_bare_argument(const Number& number) {
    return number.given != nullptr ? number.given : number.value;
}

Expr* as_result(const Number& number) {
    return number.form.is_wide() ? number.value : as_argument(number);
}

Expr* as_wide(const Number& number) {
    if (number.form.kind == NumberForm::scaled || number.form.is_wide())
        return as_result(number);
    return written("braid_numeric({0})", {number.value});
}

Expr* as_key(const Number& number) {
    return number.form.is_wide() ? written("braid_key({0})", {as_bare_argument(number)}) : number.value;
}

Expr* display_scale(const Number& number) {
    if (number.form.is_wide())
        return written("braid_scale({0})", {as_bare_argument(number)});
    return number.form.kind == NumberForm::scaled ? number.scale : integer(number.form.scale);
}

Expr* cast_to_decimal(Expr* value, int digits, int scale) {
    return written(psprintf("CAST({0} AS DECIMAL(%d, %d))", digits, scale), {value});
}

// Left to itself, the engine gives up decimal places where two declared types together need more than 38 digits.
Expr* as_decimal(const Number& number, NumberForm form) {
    if (number.form.is_wide())
        return cast_to_decimal(written("braid_text({0})", {number.value}), form.digits(), form.scale);
    if (number.form.scale == form.scale)
        return number.value;
    return cast_to_decimal(number.value, form.digits(), form.scale);
}

Vec<Expr*> as_comparable(const Vec<Number>& numbers) {
    NumberForm common{NumberForm::null};
    for (const Number& number : numbers)
        common = either(common, number.form);
    return numbers.map([&](const Number& number) {
        return common.is_wide() ? written("braid_key({0})", {as_bare_argument(number)}) : as_decimal(number, common);
    });
}

Expr* as_carried(const Number& number, NumberForm form) {
    if (form.is_wide())
        return as_wide(number);
    if (form.kind != NumberForm::scaled)
        return as_decimal(number, form);
    return written("struct_pack(v := {0}, s := {1})", {as_decimal(number, form), display_scale(number)});
}

Number from_carried(Expr* value, NumberForm form) {
    if (form.kind != NumberForm::scaled)
        return {form, value};
    return {form, written("({0}).v", {value}), written("({0}).s", {value})};
}

} // namespace braid
