// Reads dates and times as sources spell them. Calls nothing in PostgreSQL.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace braid::odbc {

constexpr int64_t second_length = 1'000'000, day_length = 86'400 * second_length;

// Times are in microseconds.
struct Moment {
    int32_t day; // from 2000-01-01
    int64_t time = 0;
    int64_t offset = 0;      // east of UTC
    bool is_rounded = false; // it was finer than a microsecond

    int64_t in_utc() const { return day * day_length + time - offset; }
};

// ISO 8601 in the years 1 to 9999: a date, then perhaps a time after a space or a T, then perhaps a zone.
std::optional<Moment> moment_in_text(std::string_view text);

// A Julian day, or a Unix time in seconds or milliseconds. Nothing for a number that could as well mean another moment.
std::optional<Moment> moment_in_number(double number);

// 0000-00-00, perhaps with a time of zeros, which stands for no date.
bool is_zero_date(std::string_view text);

// So does any date whose year, month or day is zero, which MariaDB and MySQL may hold.
bool has_zero_part(std::string_view text);

} // namespace braid::odbc
