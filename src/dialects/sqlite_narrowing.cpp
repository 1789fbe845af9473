#include "dialects/sqlite_narrowing.h"

#include <algorithm>
#include <cmath>

#include "dialects/known.h"
#include "dialects/literals.h"

extern "C" {
#include <utils/date.h>
#include <utils/formatting.h>
#include <utils/timestamp.h>
}

namespace braid::dialects {
namespace {

Text any_of(const Vec<Text>& tests) {
    return concat("(", join_text(tests, " OR "), ")");
}

// Without the hint, SQLite would sooner walk the index from its start to the range's other end.
Text rare(Text column, Text test) {
    return concat("unlikely(", column, " ", test, ")");
}

int64 day_of(Oid type, Datum value) {
    if (type == DATEOID)
        return DatumGetDateADT(value);
    const Timestamp moment = DatumGetTimestamp(value);
    return moment / USECS_PER_DAY - (moment % USECS_PER_DAY < 0 ? 1 : 0);
}

// Null beyond the years that SQLite holds.
Text day_literal(int64 day) {
    if (day < sqlite.first_date || day > sqlite.last_date)
        return nullptr;
    return literal(sqlite, DATEOID, DateADTGetDatum(static_cast<DateADT>(day)));
}

// A text begins with its day, which a zone moves by at most `slack` days. A Unix time in milliseconds is greater than
// the same in seconds. The Julian days are all below 1e8, and the zero date is below '1900-'.
Text within_days(Text column, Text op, Oid type, const Vec<Datum>& values, int slack) {
    const Vec<int64> days = values.map([&](Datum value) { return day_of(type, value); });
    const int64 first = *std::ranges::min_element(days) - slack;
    const Text from = op[0] != '<' ? day_literal(first) : nullptr;
    const Text until = op[0] != '>' ? day_literal(*std::ranges::max_element(days) + slack + 1) : nullptr;
    const Text before_end = until != nullptr ? concat(column, " < ", until) : nullptr;
    if (from == nullptr)
        return before_end;
    const int64 seconds = (first + POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY;
    const Text texts = rare(column, concat(">= ", from));
    return any_of({before_end != nullptr ? concat(texts, " AND ", before_end) : texts,
                   concat(rare(column, psprintf(">= " INT64_FORMAT, seconds)), " AND ", column, " < '1900-'"),
                   rare(column, "< 1e8")});
}

// The cast makes SQLite compare as numbers, also where the column holds them as text.
Text bound_beyond(double number, double direction) {
    constexpr double share = 1e-12, least = 1e-290; // its parser is off by less, as is a large integer from its double
    const double bound = number + direction * (std::abs(number) * share + least);
    return std::isfinite(bound) ? psprintf("CAST(%.15g AS REAL)", bound) : nullptr;
}

Text without_hyphens(Text uuid) {
    char* digits = pstrdup(uuid);
    *std::remove(digits, digits + strlen(digits), '-') = '\0';
    return digits;
}

} // namespace

// Where an instant falls among dates depends on the hub's time zone.
Text narrowed_date(Text column, Text op, Oid type, const Vec<Datum>& values) {
    return within_days(column, op, type, values, type == TIMESTAMPTZOID ? 2 : 0);
}

Text narrowed_timestamp(Text column, Text op, Oid type, const Vec<Datum>& values) {
    return within_days(column, op, type, values, type == TIMESTAMPTZOID ? 2 : 1);
}

Text narrowed_instant(Text column, Text op, Oid type, const Vec<Datum>& values) {
    return within_days(column, op, type, values, type == TIMESTAMPTZOID ? 1 : 2);
}

// Text, such as '-Infinity', lies above all numbers.
Text narrowed_double(Text column, Text op, Oid type, const Vec<Datum>& values) {
    const Vec<double> numbers =
        values.map([&](Datum value) { return type == FLOAT4OID ? DatumGetFloat4(value) : DatumGetFloat8(value); });
    if (!numbers.all([](double number) { return std::isfinite(number); }))
        return nullptr;
    const Text lowest = bound_beyond(*std::ranges::min_element(numbers), -1);
    const Text highest = bound_beyond(*std::ranges::max_element(numbers), 1);
    if (lowest == nullptr || highest == nullptr)
        return nullptr;
    if (op[0] == '>')
        return concat(column, " >= ", lowest);
    if (op[0] == '<')
        return any_of({rare(column, concat("<= ", highest)), rare(column, "> CAST(9e999 AS REAL)")});
    return concat(column, " BETWEEN ", lowest, " AND ", highest);
}

// A text or a number is read as the bytes that spell it.
Text narrowed_bytes(Text column, Text op, Oid type, const Vec<Datum>& values) {
    if (op[0] != '=')
        return nullptr;
    const Vec<Text> blobs = values.map([&](Datum value) { return literal(sqlite, type, value); });
    const Vec<Text> texts = blobs.map([](Text blob) { return concat("CAST(", blob, " AS TEXT)"); });
    return any_of({concat(column, " IN (", join_text(blobs + texts, ", "), ")"), rare(column, "< ''")});
}

Text narrowed_uuid(Text column, Text op, Oid type, const Vec<Datum>& values) {
    if (op[0] != '=')
        return nullptr;
    Vec<Text> spellings;
    for (const Datum value : values) {
        const Text lower = text_of(type, value);
        const Text upper = asc_toupper(lower, strlen(lower));
        spellings.push(concat("X'", without_hyphens(lower), "'"));
        for (const Text digits : {lower, upper, without_hyphens(lower), without_hyphens(upper)})
            spellings.push(concat("'", digits, "', '{", digits, "}'"));
    }
    return concat(column, " IN (", join_text(spellings, ", "), ")");
}

} // namespace braid::dialects
