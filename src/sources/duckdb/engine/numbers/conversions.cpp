#include "sources/duckdb/engine/numbers/conversions.h"

#include <charconv>
#include <cmath>

#include "sources/duckdb/engine/binary_forms.h"

namespace braid::duckdb::engine {
namespace {

// Packed, a number is a 16-bit rank, its limbs from the highest, a zero byte, and a 16-bit scale. A bit above each limb
// makes it sort after that zero. A negative number has all but its scale inverted.
constexpr uint16_t rank_of_zero = 0x8000, rank_of_fraction = 0xA000, rank_of_infinity = 0xFFFE, rank_of_nan = 0xFFFF;
constexpr Limb limb_mark = Limb{1} << 56;
constexpr size_t bytes_beside_limbs = 2 * sizeof(uint16_t) + 1;

uint16_t rank_of(const Numeric& number) {
    if (!number.is_finite())
        return number.is_nan() ? rank_of_nan : rank_of_infinity;
    return number.is_zero() ? rank_of_zero : rank_of_fraction + number.end();
}

template <typename Word> char* write_word(char* place, Word word) {
    word = big_endian(word);
    memcpy(place, &word, sizeof word);
    return place + sizeof word;
}

// Removes it from the text.
int take_exponent(std::string_view& text) {
    constexpr int largest = INT32_MAX / 2;
    const size_t letter = text.find_first_of("eE");
    if (letter == std::string_view::npos)
        return 0;
    const std::string_view digits = text.substr(letter + (text.substr(letter + 1).starts_with('+') ? 2 : 1));
    int exponent = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), exponent);
    if (error == std::errc::invalid_argument || end != digits.end() || text.substr(letter + 1).starts_with("+-"))
        throw invalid_number(text, "numeric");
    if (error != std::errc() || exponent > largest || exponent < -largest)
        throw numeric_overflow();
    text = text.substr(0, letter);
    return exponent;
}

} // namespace

Failure invalid_number(std::string_view text, std::string_view type) {
    return {"22P02", "invalid input syntax for type " + std::string(type) + ": \"" + std::string(text) + '"'};
}

void pack(const Numeric& number, std::string& bytes) {
    const Limb inversion = number.is_negative ? ~Limb{0} : 0;
    bytes.resize(bytes_beside_limbs + sizeof(Limb) * number.limbs.size());
    char* place = write_word(bytes.data(), static_cast<uint16_t>(rank_of(number) ^ inversion));
    for (int index = number.limbs.size() - 1; index >= 0; --index)
        place = write_word(place, (number.limbs[index] | limb_mark) ^ inversion);
    place = write_word(place, static_cast<uint8_t>(inversion));
    write_word(place, static_cast<uint16_t>(number.is_finite() ? number.scale : 0));
}

Numeric unpacked(std::string_view bytes) {
    const auto limb_count = static_cast<int>(bytes.size() / sizeof(Limb));
    const auto first_word = take_number<uint16_t>(bytes);
    Numeric number{.is_negative = first_word < rank_of_zero, .limbs = Limbs(limb_count)};
    const Limb inversion = number.is_negative ? ~Limb{0} : 0;
    const auto rank = static_cast<uint16_t>(first_word ^ inversion);
    for (int index = limb_count - 1; index >= 0; --index)
        number.limbs[index] = take_number<Limb>(bytes) ^ inversion ^ limb_mark;
    take_number<uint8_t>(bytes);
    number.scale = take_number<uint16_t>(bytes);
    if (rank >= rank_of_infinity)
        number.kind = rank == rank_of_nan ? Numeric::Kind::nan : Numeric::Kind::infinite;
    if (limb_count > 0)
        number.lowest = rank - rank_of_fraction - limb_count;
    return number;
}

std::string text_of(const Numeric& number) {
    if (number.is_nan())
        return "NaN";
    std::string text = number.is_negative ? "-" : "";
    if (!number.is_finite())
        return text + "Infinity";
    const auto append_limb = [&](int power) {
        char digits[limb_digits + 1];
        std::to_chars(std::begin(digits), std::end(digits), limb_base + number.limb_at(power));
        text.append(digits + 1, limb_digits);
    };
    text += std::to_string(number.end() > 0 ? number.limbs.highest() : 0);
    for (int power = number.end() - 2; power >= 0; --power)
        append_limb(power);
    if (number.scale == 0)
        return text;
    text += '.';
    const size_t length = text.size() + number.scale;
    for (int power = -1; text.size() < length; --power)
        append_limb(power);
    text.resize(length);
    return text;
}

bool try_plain_integer(std::string_view text, int64_t& number) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end();
}

Numeric parsed(std::string_view text) {
    if (text == "NaN")
        return Numeric::nan();
    const bool is_negative = text.starts_with('-');
    std::string_view digits = text.substr(is_negative || text.starts_with('+') ? 1 : 0);
    if (digits == "Infinity")
        return Numeric::infinity(is_negative);
    const int exponent = take_exponent(digits);
    const size_t point = digits.find('.');
    if (digits.empty() || digits == ".")
        throw invalid_number(text, "numeric");

    const int places = (point == std::string_view::npos ? 0 : static_cast<int>(digits.size() - point - 1)) - exponent;
    int position = (limb_digits - places % limb_digits) % limb_digits;
    Numeric number{.is_negative = is_negative,
                   .scale = std::max(places, 0),
                   .lowest = -(places + position) / limb_digits,
                   .limbs = Limbs(static_cast<int>(digits.size() + position) / limb_digits + 1)};
    for (size_t index = digits.size(); index-- > 0;) {
        if (index == point)
            continue;
        if (digits[index] < '0' || digits[index] > '9')
            throw invalid_number(text, "numeric");
        number.limbs[position / limb_digits] += (digits[index] - '0') * limb_power(position % limb_digits);
        ++position;
    }
    if (places > most_numeric_scale)
        throw numeric_overflow();
    number.normalize();
    return number;
}

Numeric numeric_of(double number, int significant_digits) {
    if (!std::isfinite(number))
        return std::isnan(number) ? Numeric::nan() : Numeric::infinity(number < 0);
    constexpr int most_bytes = 32;
    char text[most_bytes];
    const char* end =
        std::to_chars(std::begin(text), std::end(text), number, std::chars_format::general, significant_digits).ptr;
    return parsed({text, end});
}

template <typename Float> Float float_of(const Numeric& number) {
    constexpr bool is_double = std::is_same_v<Float, double>;
    const std::string text = text_of(number);
    Float result = 0;
    if constexpr (is_double)
        result = strtod(text.c_str(), nullptr);
    else
        result = strtof(text.c_str(), nullptr);
    if (number.is_finite() && (std::isinf(result) || (result == 0 && !number.is_zero())))
        throw Failure{"22003", '"' + text + "\" is out of range for type " + (is_double ? "double precision" : "real")};
    return result;
}

template float float_of<float>(const Numeric& number);
template double float_of<double>(const Numeric& number);

__int128 units_of(const Numeric& number, int scale) {
    DoubleLimb units = 0;
    for (int power = number.lowest; power < number.end(); ++power) {
        const int exponent = power * limb_digits + scale;
        const Limb limb = number.limb_at(power);
        units += exponent >= 0 ? limb * powers_of_ten[exponent] : limb / limb_power(-exponent);
    }
    return number.is_negative ? -static_cast<__int128>(units) : static_cast<__int128>(units);
}

// See binary_forms.cpp. PostgreSQL drops the zeros at either end by itself.
void append_numeric(std::string& fields, const Numeric& number) {
    constexpr int words_in_limb = 4, header_words = 4;
    constexpr uint16_t negative = 0x4000, nan = 0xC000, infinite = 0xD000, negative_infinite = 0xF000;
    uint16_t sign = number.is_negative ? negative : 0;
    if (!number.is_finite())
        sign = number.is_nan() ? nan : (number.is_negative ? negative_infinite : infinite);
    const int count = number.limbs.size() * words_in_limb;
    const auto length = static_cast<uint32_t>(sizeof(uint16_t) * (header_words + count));
    fields.resize(fields.size() + sizeof length + length);
    char* place = write_word(fields.data() + fields.size() - sizeof length - length, length);
    for (const int word : {count, number.end() * words_in_limb - 1, int{sign}, number.scale})
        place = write_word(place, static_cast<uint16_t>(word));
    for (int index = number.limbs.size() - 1; index >= 0; --index) {
        const Limb limb = number.limbs[index];
        for (const Limb word : {limb / 1'0000'0000'0000, limb / 1'0000'0000, limb / 1'0000, limb})
            place = write_word(place, static_cast<uint16_t>(word % 1'0000));
    }
}

} // namespace braid::duckdb::engine
