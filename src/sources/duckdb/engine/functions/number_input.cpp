// PostgreSQL's casts from text to numeric and to the integers. From version 16 on, it also reads 0x1F and 1_000.

#include <utility>

#include "sources/duckdb/engine/functions/of_numbers.h"

namespace braid::duckdb::engine {
namespace {

constexpr std::string_view spaces = " \t\n\r\v\f", all_digits = "0123456789abcdef";
constexpr int decimal_base = 10;

bool is_digit(char character, int base) {
    return all_digits.find(character) < static_cast<size_t>(base);
}

std::string trimmed_in_lower_case(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(spaces)));
    std::string lowered(text.substr(0, text.find_last_not_of(spaces) + 1));
    for (char& letter : lowered)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return lowered;
}

// Removes the prefix.
int take_base(std::string& digits) {
    for (const auto& [prefix, base] : {std::pair{"0x", 16}, {"0o", 8}, {"0b", 2}}) {
        if (digits.starts_with(prefix)) {
            digits.erase(0, 2);
            return base;
        }
    }
    return decimal_base;
}

// Keeps those that stand where none may. One may follow a prefix.
std::string without_underscores(std::string_view digits, int base) {
    std::string kept;
    for (size_t index = 0; index < digits.size(); ++index) {
        const bool follows_digit = index > 0 ? is_digit(digits[index - 1], base) : base != decimal_base;
        const bool precedes_digit = index + 1 < digits.size() && is_digit(digits[index + 1], base);
        if (digits[index] != '_' || !follows_digit || !precedes_digit)
            kept += digits[index];
    }
    return kept;
}

Numeric in_base(std::string_view digits, int base) {
    Numeric number;
    for (const char digit : digits)
        number = add(multiply(number, Numeric::of_units(base)), Numeric::of_units(all_digits.find(digit)));
    return number;
}

Numeric read_number(std::string_view text, std::string_view type, bool has_other_forms) {
    const bool is_whole = type != "numeric";
    std::string digits = trimmed_in_lower_case(text);
    if (!is_whole && digits == "nan")
        return Numeric::nan();
    const bool is_negative = digits.starts_with('-');
    if (is_negative || digits.starts_with('+'))
        digits.erase(0, 1);
    if (!is_whole && (digits == "inf" || digits == "infinity"))
        return Numeric::infinity(is_negative);

    const int base = has_other_forms ? take_base(digits) : decimal_base;
    if (has_other_forms)
        digits = without_underscores(digits, base);
    const bool has_only_digits = std::ranges::all_of(digits, [&](char digit) { return is_digit(digit, base); });
    const bool may_have_others = !is_whole && base == decimal_base && digits.find_first_of("+-") != 0;
    if (digits.empty() || !(has_only_digits || may_have_others))
        throw invalid_number(text, type);
    Numeric number = base == decimal_base ? parsed(digits) : in_base(digits, base);
    return is_negative ? negated(std::move(number)) : number;
}

bool fits(int64_t number, std::string_view type) {
    return type == "smallint" ? std::in_range<int16_t>(number) : std::in_range<int32_t>(number) || type == "bigint";
}

int64_t read_integer(std::string_view text, std::string_view type, bool has_other_forms) {
    int64_t number = 0;
    const bool is_bigint =
        try_plain_integer(text, number) || try_plain_integer(text_of(read_number(text, type, has_other_forms)), number);
    if (!is_bigint || !fits(number, type))
        throw Failure{"22003", "value \"" + std::string(text) + "\" is out of range for type " + std::string(type)};
    return number;
}

} // namespace

void add_number_input_function(Connection& connection) {
    add_scalar_function(connection, fallible(described<read_number>("braid_read_number")));
    add_scalar_function(connection, fallible(described<read_integer>("braid_read_integer")));
}

} // namespace braid::duckdb::engine
