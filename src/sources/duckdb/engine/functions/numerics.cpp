// PostgreSQL's functions of numerics. They take any type that NumericReader reads, and give packed Numerics.

#include "sources/duckdb/engine/functions/of_numbers.h"

namespace braid::duckdb::engine {
namespace {

Numeric itself(Numeric number) {
    return number;
}

// The scale hides no digit that is not zero.
Numeric with_scale(Numeric number, int32_t scale) {
    number.scale = scale;
    return number;
}

// The same for equal numbers.
Numeric key(Numeric number) {
    return with_scale(std::move(number), 0);
}

int32_t scale_of(const Numeric& number) {
    return number.scale;
}

Numeric absolute(Numeric number) {
    number.is_negative = false;
    return number;
}

Numeric sign(const Numeric& number) {
    return number.is_nan() ? number : Numeric::of_units(compare(number, {}));
}

Numeric root(const Numeric& number) {
    return square_root(number);
}

template <Rounding rounding> Numeric round_to(Numeric number, int32_t scale) {
    return rounded(std::move(number), scale, rounding);
}

// The cast to numeric(precision, scale).
Numeric fitted(Numeric number, int32_t precision, int32_t scale) {
    number = rounded(std::move(number), scale, Rounding::nearest);
    if (number.kind == Numeric::Kind::infinite || number.digits_before_point() > precision - scale)
        throw Failure{"22003", "numeric field overflow"};
    return number;
}

// For a comparison with decimals of so many digits, the units of the one that stands for the number: the next lower
// (side -1), the next higher (1), or the equal one (0). Where there is none, the result lies beyond them all.
__int128 place(const Numeric& number, int32_t digits, int32_t scale, int32_t side) {
    const auto beyond = static_cast<__int128>(powers_of_ten[digits]);
    if (!number.is_finite() || number.digits_before_point() > digits - scale)
        return number.is_negative ? -beyond : beyond;
    const Numeric nearby = rounded(number, scale, side < 0 ? Rounding::down : Rounding::up);
    return side == 0 && compare(nearby, number) != 0 ? beyond : units_of(nearby, scale);
}

// Below, at or above 0, as the first is to the second.
int32_t order(AnyNumber left, AnyNumber right) {
    constexpr int most_added_places = 18;
    const std::optional<ShortNumber> first = left.short_form(), second = right.short_form();
    if (!first || !second || std::abs(first->scale - second->scale) > most_added_places)
        return compare(left.numeric(), right.numeric());
    const int scale = std::max(first->scale, second->scale);
    const auto aligned = [&](ShortNumber number) {
        return __int128{number.units} * static_cast<int64_t>(powers_of_ten[scale - number.scale]);
    };
    return static_cast<int32_t>(aligned(*first) > aligned(*second)) -
           static_cast<int32_t>(aligned(*first) < aligned(*second));
}

// The number without its point, if it shows this scale and has at most 18 digits. The failure makes the engine run the
// statement's wider form.
int64_t units(AnyNumber number, int32_t scale) {
    constexpr auto limit = static_cast<int64_t>(powers_of_ten[narrow_digits]);
    const std::optional<ShortNumber> held = number.short_form();
    if (held && held->scale == scale && held->units > -limit && held->units < limit)
        return held->units;
    const Numeric read = number.numeric();
    if (!read.is_finite() || read.scale != scale || read.digits_before_point() > narrow_digits - scale)
        throw numeric_overflow();
    return static_cast<int64_t>(units_of(read, scale));
}

// A function has one type of result, so each scale has its own.
void add_narrow_decimals(Connection& connection) {
    for (uint8_t scale = 0; scale < narrow_digits; ++scale) {
        const std::string name = "braid_decimal_" + std::to_string(scale);
        ScalarFunction function = described<units>(name.c_str());
        function.result = api::TypeId::decimal;
        function.result_scale = scale;
        add_scalar_function(connection, function);
    }
}

// What is too large stays too large for the cast to an integer that follows.
__int128 whole(const Numeric& number) {
    constexpr int digits_of_a_bigint = 19;
    if (!number.is_finite())
        throw Failure{"0A000", std::string("cannot convert ") + (number.is_nan() ? "NaN" : "infinity") + " to integer"};
    return place(rounded(number, 0, Rounding::nearest), digits_of_a_bigint, 0, 0);
}

// By the steps and scales of PostgreSQL's final function, so that the last digit agrees.
std::optional<Numeric> spread(const Numeric& count, const Numeric& sum, const Numeric& squares, bool is_of_sample,
                              bool is_root) {
    const Numeric freedom = is_of_sample ? subtract(count, Numeric::of_units(1)) : count;
    if (freedom.is_zero())
        return std::nullopt;
    if (!sum.is_finite())
        return Numeric::nan();
    const Numeric numerator = subtract(multiply(count, squares), multiply(sum, sum));
    if (compare(numerator, {}) <= 0)
        return Numeric{};
    const Numeric variance = divide(numerator, multiply(count, freedom));
    return is_root ? square_root(variance, variance.scale) : variance;
}

} // namespace

void add_numeric_functions(Connection& connection) {
    add_narrow_decimals(connection);
    const ScalarFunction functions[] = {
        described<itself>("braid_numeric"),
        described<with_scale>("braid_with_scale"),
        described<key>("braid_key"),
        described<scale_of>("braid_scale"),
        described<quotient_scale>("braid_quotient_scale"),
        described<place>("braid_place"),
        described<order>("braid_order"),
        described<text_of>("braid_text"),
        described<add>("braid_add"),
        described<subtract>("braid_subtract"),
        described<multiply>("braid_multiply"),
        described<divide>("braid_quotient"), // for a divisor that cannot be zero
        described<negated>("braid_negate"),
        described<absolute>("braid_abs"),
        described<sign>("braid_sign"),
        described<round_to<Rounding::nearest>>("braid_round"),
        described<round_to<Rounding::towards_zero>>("braid_trunc"),
        described<round_to<Rounding::down>>("braid_floor"),
        described<round_to<Rounding::up>>("braid_ceil"),
        described<spread>("braid_spread"),
        described<float_of<double>>("braid_double"),
        fallible(described<float_of<float>>("braid_single")),
        fallible(described<whole>("braid_whole")),
        fallible(described<fitted>("braid_fit")),
        fallible(described<divide>("braid_divide")),
        fallible(described<whole_quotient>("braid_div")),
        fallible(described<modulo>("braid_mod")),
        fallible(described<root>("braid_sqrt")),
    };
    for (const ScalarFunction& function : functions)
        add_scalar_function(connection, function);
}

} // namespace braid::duckdb::engine
