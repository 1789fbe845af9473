#include "sources/odbc/moments.h"

#include <chrono>
#include <cmath>

namespace braid::odbc {
namespace {

bool starts_with_digit(std::string_view text) {
    return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

bool take(std::string_view& text, char wanted) {
    if (!text.starts_with(wanted))
        return false;
    text.remove_prefix(1);
    return true;
}

inline bool take_digits(std::string_view& text, int width, int& number) {
    number = 0;
    for (int place = 0; place < width; ++place) {
        if (!starts_with_digit(text))
            return false;
        number = number * 10 + (text[0] - '0');
        text.remove_prefix(1);
    }
    return true;
}

std::optional<int32_t> day_number(int years, int months, int days) {
    using namespace std::chrono;
    const year_month_day date = year(years) / months / days;
    if (years <= 0 || !date.ok())
        return std::nullopt;
    return static_cast<int32_t>((sys_days(date) - sys_days(2000y / 1 / 1)).count());
}

inline bool take_date_parts(std::string_view& text, int& years, int& months, int& days) {
    return take_digits(text, 4, years) && take(text, '-') && take_digits(text, 2, months) && take(text, '-') &&
           take_digits(text, 2, days);
}

std::optional<int32_t> take_date(std::string_view& text) {
    int years = 0, months = 0, days = 0;
    if (!take_date_parts(text, years, months, days))
        return std::nullopt;
    return day_number(years, months, days);
}

void take_fraction(std::string_view& text, Moment& moment) {
    for (int64_t unit = second_length / 10; unit > 0 && starts_with_digit(text); unit /= 10) {
        moment.time += unit * (text[0] - '0');
        text.remove_prefix(1);
    }
    if (starts_with_digit(text) && text[0] >= '5')
        ++moment.time;
    for (; starts_with_digit(text); text.remove_prefix(1))
        moment.is_rounded |= text[0] != '0';
}

bool take_time(std::string_view& text, Moment& moment) {
    int hours = 0, minutes = 0, seconds = 0;
    if (!take_digits(text, 2, hours) || !take(text, ':') || !take_digits(text, 2, minutes))
        return false;
    const bool has_seconds = take(text, ':');
    if (has_seconds && !take_digits(text, 2, seconds))
        return false;
    moment.time = ((hours * 60 + minutes) * 60 + seconds) * second_length;
    if (has_seconds && take(text, '.'))
        take_fraction(text, moment);
    return hours < 24 && minutes < 60 && seconds < 60;
}

// Z, UTC, +02, +0200 or +02:00. Go writes the zone's name after its offset.
bool read_zone(std::string_view text, Moment& moment) {
    constexpr int most_hours = 15;
    take(text, ' ');
    if (text == "Z" || text == "z" || text == "UTC" || text == "GMT")
        return true;
    const bool is_west = take(text, '-');
    int hours = 0, minutes = 0;
    if ((!is_west && !take(text, '+')) || !take_digits(text, 2, hours))
        return false;
    if ((take(text, ':') || starts_with_digit(text)) && !take_digits(text, 2, minutes))
        return false;
    moment.offset = (is_west ? -second_length : second_length) * (hours * 60 + minutes) * 60;
    const bool is_name = take(text, ' ') && text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == text.npos;
    return hours <= most_hours && minutes < 60 && (text.empty() || (is_name && text != "BC" && text != "PM"));
}

Moment at_unix_time(int64_t microseconds) {
    constexpr int32_t days_before_2000 = 10957;
    const int64_t time = (microseconds % day_length + day_length) % day_length;
    return {.day = static_cast<int32_t>((microseconds - time) / day_length) - days_before_2000, .time = time};
}

// As in 20240131.
bool spells_a_date(double number) {
    if (number < 1e7 || number >= 1e8)
        return false;
    const int digits = static_cast<int>(number);
    return day_number(digits / 10000, digits / 100 % 100, digits % 100).has_value();
}

} // namespace

std::optional<Moment> moment_in_text(std::string_view text) {
    const std::optional<int32_t> day = take_date(text);
    if (!day)
        return std::nullopt;
    Moment moment{*day};
    if (text.empty())
        return moment;
    const bool has_separator = take(text, ' ') || take(text, 'T') || take(text, 't');
    if (!has_separator || !take_time(text, moment))
        return std::nullopt;
    if (!text.empty() && !read_zone(text, moment))
        return std::nullopt;
    return moment;
}

// A small number may be a year or a count of days. Between the two Unix ranges lie both the seconds up to the year 9999
// and the milliseconds up to 1978. As in SQLite's own functions, a Julian day is exact to the millisecond.
std::optional<Moment> moment_in_number(double number) {
    constexpr double julian_year_1 = 1721425.5, julian_year_1970 = 2440587.5, julian_year_10000 = 5373484.5;
    constexpr double most_seconds = 1e10, least_milliseconds = 2.6e11, most_milliseconds = 1e13;
    constexpr int64_t millisecond = 1000;
    if (number >= julian_year_1 && number < julian_year_10000)
        return at_unix_time(std::llround((number - julian_year_1970) * 86'400'000) * millisecond);
    if (number >= least_milliseconds && number < most_milliseconds)
        return at_unix_time(std::llround(static_cast<long double>(number) * millisecond));
    if ((number > 0 && number < julian_year_1) || spells_a_date(number) || std::abs(number) >= most_seconds)
        return std::nullopt;
    return at_unix_time(std::llround(static_cast<long double>(number) * second_length));
}

bool is_zero_date(std::string_view text) {
    return text.starts_with("0000-00-00") && text.find_first_not_of("0-:. TZ+") == text.npos;
}

bool has_zero_part(std::string_view text) {
    int years = 0, months = 0, days = 0;
    return take_date_parts(text, years, months, days) && (years == 0 || months == 0 || days == 0);
}

} // namespace braid::odbc
