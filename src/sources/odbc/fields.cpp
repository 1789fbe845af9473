#include "sources/odbc/fields.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <endian.h>
#include <utility>

#include "remote/rows/batch.h"
#include "sources/odbc/moments.h"

namespace braid::odbc {
namespace {

template <typename Word> char* put_word(char* place, Word word) {
    if constexpr (sizeof word == sizeof(uint16_t))
        word = static_cast<Word>(htobe16(word));
    else if constexpr (sizeof word == sizeof(uint32_t))
        word = static_cast<Word>(htobe32(word));
    else if constexpr (sizeof word == sizeof(uint64_t))
        word = static_cast<Word>(htobe64(word));
    memcpy(place, &word, sizeof word);
    return place + sizeof word;
}

// Calls `use` with the bits as an integer of that many bytes.
template <typename Use> void with_word(uint32_t width, int64_t bits, Use use) {
    if (width == sizeof(int32_t))
        use(static_cast<int32_t>(bits));
    else if (width == sizeof(int64_t))
        use(bits);
    else if (width == sizeof(int16_t))
        use(static_cast<int16_t>(bits));
    else
        use(static_cast<int8_t>(bits));
}

std::optional<Fixed> fixed_if(bool is_valid, int64_t bits) {
    return is_valid ? std::optional(Fixed{bits}) : std::nullopt;
}

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

template <typename Number> bool parse(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end();
}

// A source may give a whole number as 7.0.
std::optional<Fixed> read_integer(Form form, std::string_view text) {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    const bool is_whole =
        end == text.end() || (*end == '.' && std::all_of(end + 1, text.end(), [](char digit) { return digit == '0'; }));
    return fixed_if(error == std::errc() && is_whole && is_in_range(form, number), number);
}

// A decimal column gives 1.00.
std::optional<Fixed> read_boolean(std::string_view text) {
    if (const size_t point = text.find('.'); point != text.npos && text.find_first_not_of('0', point + 1) == text.npos)
        text = text.substr(0, point);
    const bool is_true = text == "1" || text == "t" || text == "true";
    return fixed_if(is_true || text == "0" || text == "f" || text == "false", is_true ? 1 : 0);
}

template <typename Float, typename Word> std::optional<Fixed> read_float(std::string_view text) {
    Float number = 0;
    const bool is_valid = parse(text, number);
    return fixed_if(is_valid, std::bit_cast<Word>(number));
}

// The count of digits in base 10000, the weight of the first, the sign, the scale, and the digits.
bool append_numeric(std::string& row, std::string_view text) {
    constexpr int group = 4, negative = 0x4000, most_exponent = 1000;
    constexpr uint16_t powers[group] = {1, 10, 100, 1000};
    const bool is_negative = text.starts_with('-');
    text.remove_prefix(is_negative || text.starts_with('+') ? 1 : 0);
    int exponent = 0;
    const size_t mark = std::ranges::find_if(text, [](char one) { return one == 'e' || one == 'E'; }) - text.begin();
    if (mark < text.size()) {
        if (!parse(text.substr(mark + (text.substr(mark + 1).starts_with('+') ? 2 : 1)), exponent) ||
            std::abs(exponent) > most_exponent)
            return false;
        text = text.substr(0, mark);
    }
    const size_t point = std::min(text.find('.'), text.size());
    const int decimals = point < text.size() ? static_cast<int>(text.size() - point - 1) : 0;
    if (point + decimals == 0 || text.size() > most_exponent)
        return false;

    uint16_t digits[most_exponent / group + 2];
    int count = 0;
    int weight = 0;
    int place = static_cast<int>(point) + exponent; // the power of ten just above the next digit
    for (size_t index = 0; index < text.size(); ++index) {
        if (index == point)
            continue;
        if (!is_digit(text[index]))
            return false;
        --place;
        if (text[index] == '0')
            continue;
        weight = count == 0 ? place >> 2 : weight;
        while (count <= weight - (place >> 2))
            digits[count++] = 0;
        digits[count - 1] += (text[index] - '0') * powers[place & (group - 1)];
    }
    char field[sizeof(int32_t) + 4 * sizeof(uint16_t) + sizeof digits];
    char* end = put_word(field, static_cast<int32_t>(sizeof(uint16_t) * (4 + count)));
    for (const int word : {count, weight, is_negative && count > 0 ? negative : 0, std::max(decimals - exponent, 0)})
        end = put_word(end, static_cast<uint16_t>(word));
    for (int index = 0; index < count; ++index)
        end = put_word(end, digits[index]);
    row.append(field, end - field);
    return true;
}

// The source would compare what the hub had cut off: a date's time, a timestamp's zone, or a part of a microsecond.
std::optional<Fixed> read_moment(Form form, std::string_view text) {
    const std::optional<Moment> moment = moment_in_text(text);
    if (!moment && has_zero_part(text))
        return Fixed{.is_null = true};
    if (!moment || moment->is_rounded)
        return std::nullopt;
    if (form == Form::date)
        return fixed_if(moment->time == 0, moment->day);
    return fixed_if(form == Form::instant || moment->offset == 0, moment->in_utc());
}

} // namespace

std::optional<Fixed> fixed_in_text(Form form, std::string_view text) {
    switch (form) {
    case Form::boolean:
        return read_boolean(text);
    case Form::float4:
        return read_float<float, int32_t>(text);
    case Form::float8:
        return read_float<double, int64_t>(text);
    case Form::date:
    case Form::timestamp:
    case Form::instant:
        return read_moment(form, text);
    default:
        return read_integer(form, text);
    }
}

bool is_in_range(Form form, int64_t number) {
    if (form == Form::int2)
        return std::in_range<int16_t>(number);
    return form != Form::int4 || std::in_range<int32_t>(number);
}

void append_fixed(std::string& row, Form form, Fixed value) {
    if (value.is_null)
        return remote::append_null(row);
    with_word(fixed_width(form), value.bits, [&](auto word) {
        char field[sizeof(int32_t) + sizeof word];
        put_word(put_word(field, int32_t{sizeof word}), word);
        row.append(field, sizeof field);
    });
}

void store_fixed(char* place, uint32_t width, int64_t bits) {
    with_word(width, bits, [&](auto word) { memcpy(place, &word, sizeof word); });
}

bool append_value(std::string& row, Form form, std::string_view value) {
    if (form == Form::numeric)
        return append_numeric(row, value);
    if (fixed_width(form) == 0) {
        remote::append_field(row, value);
        return true;
    }
    const std::optional<Fixed> fixed = fixed_in_text(form, value);
    if (fixed)
        append_fixed(row, form, *fixed);
    return fixed.has_value();
}

} // namespace braid::odbc
