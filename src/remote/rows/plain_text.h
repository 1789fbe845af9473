// Reads the usual spelling of dates, times and decimals, several times faster than the types' input functions.
// Each gives nothing for any other text, valid or not.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string_view>

#include "pg/postgres.h"

namespace braid::remote::plain_text {

// Up to nine digits; negative if there is another character.
inline int number_in(std::string_view digits) {
    int number = 0;
    for (const char digit : digits) {
        if (digit < '0' || digit > '9')
            return -1;
        number = number * 10 + (digit - '0');
    }
    return number;
}

// 2026-01-31, as days since 2000.
inline std::optional<int32> date(std::string_view text) {
    using namespace std::chrono;
    if (text.size() != 10 || text[4] != '-' || text[7] != '-')
        return std::nullopt;
    const int years = number_in(text.substr(0, 4)), months = number_in(text.substr(5, 2));
    const int days = number_in(text.substr(8, 2));
    const year_month_day given = year(years) / months / days;
    if (years <= 0 || months <= 0 || days <= 0 || !given.ok())
        return std::nullopt;
    return static_cast<int32>((sys_days(given) - sys_days(2000y / 1 / 1)).count());
}

// 2026-01-31 23:59:59 with up to six decimals, as microseconds since 2000.
inline std::optional<int64> timestamp(std::string_view text) {
    constexpr size_t whole = 19, longest = 26;
    if (text.size() < whole || text.size() > longest || text[10] != ' ' || text[13] != ':' || text[16] != ':' ||
        (text.size() > whole && (text[whole] != '.' || text.size() == whole + 1)))
        return std::nullopt;
    const std::optional<int32> day = date(text.substr(0, 10));
    const int hour = number_in(text.substr(11, 2)), minute = number_in(text.substr(14, 2));
    const int second = number_in(text.substr(17, 2));
    const std::string_view decimals = text.substr(std::min(text.size(), whole + 1));
    int fraction = number_in(decimals);
    if (!day || std::min({hour, minute, second, fraction}) < 0 || hour > 23 || minute > 59 || second > 59)
        return std::nullopt;
    for (size_t places = decimals.size(); places < 6; ++places)
        fraction *= 10;
    return (((int64{*day} * 24 + hour) * 60 + minute) * 60 + second) * 1'000'000 + fraction;
}

using NumericBuffer = std::array<char, 64>;

// -123.45, in numeric's binary form: four words, then digits of base 10000. Empty for other text.
inline std::string_view numeric(std::string_view text, NumericBuffer& buffer) {
    constexpr int width = 4, negative = 0x4000;
    constexpr size_t longest = 80;
    const bool is_negative = text.starts_with('-');
    text.remove_prefix(is_negative ? 1 : 0);
    const int size = static_cast<int>(std::min(text.size(), longest));
    const int point = static_cast<int>(std::min(text.find('.'), static_cast<size_t>(size)));
    if (text.size() > longest || point == 0 || point == size - 1)
        return {};
    const auto put = [&](int index, int word) {
        buffer[2 * static_cast<size_t>(index)] = static_cast<char>(word >> 8);
        buffer[2 * static_cast<size_t>(index) + 1] = static_cast<char>(word);
    };
    const int scale = std::max(size - point - 1, 0);
    int weight = (point - 1) / width, count = 0, significant = 0;
    for (int first = -(weight + 1) * width; first < scale; first += width) { // places after the point
        int digit = 0;
        for (int place = first; place < first + width; ++place) {
            const int at = point + place + (place < 0 ? 0 : 1);
            const char figure = at < 0 || at >= size ? '0' : text[at];
            if (figure < '0' || figure > '9')
                return {};
            digit = digit * 10 + (figure - '0');
        }
        if (digit == 0 && count == 0)
            --weight;
        else
            put(width + count++, digit);
        significant = digit != 0 ? count : significant;
    }
    put(0, significant);
    put(1, significant > 0 ? weight : 0);
    put(2, is_negative && significant > 0 ? negative : 0);
    put(3, scale);
    return {buffer.data(), 2 * static_cast<size_t>(width + significant)};
}

} // namespace braid::remote::plain_text
