#include "sources/odbc/sqlite/values.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>
#include <strings.h>

#include "sources/odbc/moments.h"
#include "sources/odbc/unreadable.h"

namespace braid::odbc::sqlite {
namespace {

using Reading = std::optional<Value>;

constexpr int32_t first_day = -730119, last_day = 2921939; // of the years 1 to 9999

Value whole(int64_t number) {
    return {.kind = Value::integer, .whole = number};
}

Value text(std::string_view bytes) {
    return {.kind = Value::text, .bytes = bytes};
}

std::string_view without_end_spaces(std::string_view bytes) {
    return bytes.substr(0, bytes.find_last_not_of(' ') + 1);
}

template <typename Number> std::optional<Number> parsed(std::string_view bytes) {
    bytes = without_end_spaces(bytes);
    bytes.remove_prefix(std::min(bytes.find_first_not_of(' '), bytes.size()));
    if (bytes.starts_with('+') && !bytes.starts_with("+-"))
        bytes.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(bytes.begin(), bytes.end(), number);
    return error == std::errc() && end == bytes.end() ? std::optional(number) : std::nullopt;
}

std::optional<double> number_in(const Value& stored) {
    if (stored.kind == Value::integer)
        return static_cast<double>(stored.whole);
    if (stored.kind == Value::real)
        return stored.number;
    return stored.kind == Value::text ? parsed<double>(stored.bytes) : std::nullopt;
}

std::optional<int64_t> whole_number_in(const Value& stored) {
    if (stored.kind == Value::integer)
        return stored.whole;
    if (const auto number = stored.kind == Value::text ? parsed<int64_t>(stored.bytes) : std::nullopt)
        return number;
    const std::optional<double> number = number_in(stored);
    if (!number || std::trunc(*number) != *number || std::abs(*number) >= 0x1p63)
        return std::nullopt;
    return static_cast<int64_t>(*number);
}

Reading read_integer(const Value& stored, const DeclaredType& type, Spelling& /*room*/) {
    const std::optional<int64_t> number = whole_number_in(stored);
    if (!number || *number > type.highest || *number < -type.highest - 1)
        return std::nullopt;
    return whole(*number);
}

Reading read_boolean(const Value& stored, const DeclaredType& /*type*/, Spelling& /*room*/) {
    constexpr std::pair<std::string_view, int> words[] = {{"t", 1}, {"true", 1},  {"y", 1}, {"yes", 1}, {"on", 1},
                                                          {"f", 0}, {"false", 0}, {"n", 0}, {"no", 0},  {"off", 0}};
    if (const std::optional<int64_t> number = whole_number_in(stored))
        return *number == 0 || *number == 1 ? Reading(whole(*number)) : std::nullopt;
    if (stored.kind != Value::text)
        return std::nullopt;
    for (const auto& [word, truth] : words)
        if (word.size() == stored.bytes.size() && strncasecmp(word.data(), stored.bytes.data(), word.size()) == 0)
            return whole(truth);
    return std::nullopt;
}

Reading read_decimal(const Value& stored, const DeclaredType& type, Spelling& /*room*/) {
    const std::optional<double> number = number_in(stored);
    if (!number)
        return std::nullopt;
    const double scaled = std::round(*number * type.factor);
    if (std::isnan(scaled) || std::abs(scaled) > static_cast<double>(type.highest))
        return std::nullopt;
    return whole(static_cast<int64_t>(scaled));
}

// SQLite has no NaN. As text it equals itself and sorts after all numbers, as in PostgreSQL.
Reading read_double(const Value& stored, const DeclaredType& /*type*/, Spelling& /*room*/) {
    const std::optional<double> number = number_in(stored);
    if (!number)
        return std::nullopt;
    return std::isnan(*number) ? text("NaN") : Value{.kind = Value::real, .number = *number};
}

bool is_longer(std::string_view utf8, int characters) {
    const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
    return characters >= 0 && std::ssize(utf8) > characters &&
           std::ranges::count_if(utf8, starts_character) > characters;
}

// A number stays one, for SQLite to spell.
Reading read_text(const Value& stored, const DeclaredType& type, Spelling& /*room*/) {
    if (stored.kind == Value::blob || !is_utf8(stored.bytes) || is_longer(stored.bytes, type.size))
        return std::nullopt;
    return stored;
}

Reading read_padded(const Value& stored, const DeclaredType& type, Spelling& room) {
    Value trimmed = stored;
    trimmed.bytes = without_end_spaces(stored.bytes);
    return read_text(trimmed, type, room);
}

char* put_digits(char* place, char before, int width, int64_t number) {
    if (before != '\0')
        *place++ = before;
    for (int index = width - 1; index >= 0; --index, number /= 10)
        place[index] = static_cast<char>('0' + number % 10);
    return place + width;
}

char* put_date(char* place, int64_t day) {
    using namespace std::chrono;
    const year_month_day date(sys_days(2000y / 1 / 1) + days(day));
    place = put_digits(place, '\0', 4, static_cast<int>(date.year()));
    place = put_digits(place, '-', 2, static_cast<unsigned>(date.month()));
    return put_digits(place, '-', 2, static_cast<unsigned>(date.day()));
}

std::optional<Moment> moment_in(const Value& stored) {
    if (stored.kind == Value::text)
        return moment_in_text(stored.bytes);
    const std::optional<double> number = number_in(stored);
    return number ? moment_in_number(*number) : std::nullopt;
}

bool is_no_date(const Value& stored) {
    return stored.kind == Value::text && is_zero_date(stored.bytes);
}

// The day as it is written, whatever time and zone follow it.
Reading read_date(const Value& stored, const DeclaredType& /*type*/, Spelling& room) {
    if (is_no_date(stored))
        return Value{Value::null};
    const std::optional<Moment> moment = moment_in(stored);
    if (!moment || moment->day > last_day)
        return std::nullopt;
    return text({room.data(), put_date(room.data(), moment->day)});
}

// To so many decimal places of a second, with halves away from the year 2000, as PostgreSQL rounds.
int64_t rounded(int64_t microseconds, int places) {
    constexpr int64_t units[] = {1'000'000, 100'000, 10'000, 1000, 100, 10};
    if (places < 0 || places >= std::ssize(units))
        return microseconds;
    const int64_t unit = units[places];
    return (microseconds + (microseconds < 0 ? -unit : unit) / 2) / unit * unit;
}

Reading read_timestamp(const Value& stored, const DeclaredType& type, Spelling& room) {
    if (is_no_date(stored))
        return Value{Value::null};
    const std::optional<Moment> moment = moment_in(stored);
    if (!moment)
        return std::nullopt;
    const int64_t since_year_1 = rounded(moment->in_utc(), type.size) - first_day * day_length;
    const int64_t day = first_day + since_year_1 / day_length;
    if (since_year_1 < 0 || day > last_day)
        return std::nullopt;
    const int64_t seconds = since_year_1 % day_length / second_length;
    char* end = put_date(room.data(), day);
    end = put_digits(end, ' ', 2, seconds / 3600);
    end = put_digits(end, ':', 2, seconds / 60 % 60);
    end = put_digits(end, ':', 2, seconds % 60);
    end = put_digits(end, '.', 6, since_year_1 % second_length);
    return text({room.data(), end});
}

constexpr std::string_view uuid_pattern = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
constexpr size_t uuid_bytes = 16;

Value uuid_in_blob(std::string_view bytes, Spelling& room) {
    size_t digit = 0;
    for (size_t place = 0; place < uuid_pattern.size(); ++place) {
        room[place] = '-';
        if (uuid_pattern[place] == '-')
            continue;
        const auto byte = static_cast<unsigned char>(bytes[digit / 2]);
        room[place] = "0123456789abcdef"[digit++ % 2 == 0 ? byte / 16 : byte % 16];
    }
    return text({room.data(), uuid_pattern.size()});
}

// Only the spellings that a lookup asks an index for; see dialects/sqlite_narrowing.cpp.
Reading read_uuid(const Value& stored, const DeclaredType& /*type*/, Spelling& room) {
    std::string_view rest = stored.bytes;
    if (stored.kind == Value::blob)
        return rest.size() == uuid_bytes ? Reading(uuid_in_blob(rest, room)) : std::nullopt;
    if (rest.starts_with('{') && rest.ends_with('}'))
        rest = rest.substr(1, rest.size() - 2);
    const bool has_hyphens = rest.size() == uuid_pattern.size();
    if (!has_hyphens && rest.size() != 2 * uuid_bytes)
        return std::nullopt;
    const std::string_view digits = rest.find_first_of("ABCDEF") != rest.npos ? "0123456789ABCDEF" : "0123456789abcdef";
    for (size_t place = 0; place < uuid_pattern.size(); ++place) {
        const bool is_hyphen = uuid_pattern[place] == '-';
        room[place] = '-';
        if (is_hyphen && !has_hyphens)
            continue;
        if (is_hyphen ? rest[0] != '-' : digits.find(rest[0]) == digits.npos)
            return std::nullopt;
        room[place] = static_cast<char>(pg_ascii_tolower(rest[0]));
        rest.remove_prefix(1);
    }
    return text({room.data(), uuid_pattern.size()});
}

// The number that follows the character in a type's name, or -1.
int modifier_after(std::string_view name, char mark) {
    int number = -1;
    if (const size_t place = name.find(mark); place != name.npos)
        std::from_chars(name.begin() + place + 1, name.end(), number);
    return number;
}

} // namespace

std::optional<DeclaredType> declared_type(std::string_view name) {
    constexpr int most_digits = 15;
    constexpr std::pair<std::string_view, DeclaredType> beginnings[] = {
        {"smallint", {read_integer, std::numeric_limits<int16_t>::max()}},
        {"integer", {read_integer, std::numeric_limits<int32_t>::max()}},
        {"bigint", {read_integer, std::numeric_limits<int64_t>::max()}},
        {"boolean", {read_boolean}},
        {"double precision", {read_double}},
        {"text", {read_text}},
        {"character varying", {read_text}},
        {"character", {read_padded}},
        {"bpchar", {read_padded}},
        {"date", {read_date}},
        {"timestamp", {read_timestamp}},
        {"uuid", {read_uuid}},
    };
    const int size = modifier_after(name, '(');
    if (name.starts_with("numeric(") && size <= most_digits)
        return DeclaredType{read_decimal, std::llround(std::pow(10, size)) - 1, size,
                            std::pow(10, modifier_after(name, ','))};
    for (const auto& [beginning, type] : beginnings)
        if (name.starts_with(beginning))
            return DeclaredType{type.read, type.highest, size};
    return std::nullopt;
}

} // namespace braid::odbc::sqlite
