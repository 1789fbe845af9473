// Vertica, written from the manual.

#include "dialects/known.h"
#include "dialects/standard.h"

namespace braid::dialects {
namespace {

using enum Family;

constexpr Type types[] = {
    {integer, "BIGINT", "{0}"},
    {decimal, "DECIMAL", "{0}"},
    {date, "DATE", "DATE '{0}'"},
    {timestamp, "TIMESTAMP(6)", "TIMESTAMP '{0}'"},
    {.family = text, .name = "VARCHAR(32000)", .literal = "{0}", .is_compared = false, .grouped = "OCTET_LENGTH({0})"},
    {padded, "VARCHAR(32000)", "{0}", false},
};

// `/` gives a decimal.
constexpr auto spellings = with_standard_spellings({
    {"+", {integer, integer}, "({0} + {1})"},
    {"-", {integer, integer}, "({0} - {1})"},
    {"*", {integer, integer}, "({0} * {1})"},
    {"%", {integer, integer}, "MOD({0}, {1})", When::nonzero_divisor},
    {"/", {integer, integer}, "CAST(({0} - MOD({0}, {1})) / {1} AS BIGINT)", When::nonzero_divisor},
    {"-", {integer}, "(- {0})"},
    {"abs", {integer}, "ABS({0})"},
    {"-", {date, date}, "DATEDIFF('day', {1}, {0})"},
    {"date", {timestamp}, "CAST({0} AS DATE)"},
    {"timestamp", {date}, "CAST({0} AS TIMESTAMP)"},
    {"extract year", {any}, "YEAR({0})"},
    {"extract quarter", {any}, "QUARTER({0})"},
    {"extract month", {any}, "MONTH({0})"},
    {"extract day", {any}, "DAY({0})"},
    {"extract doy", {any}, "DAYOFYEAR({0})"},
    {"extract dow", {any}, "(DAYOFWEEK({0}) - 1)"},
    {"extract hour", {timestamp}, "HOUR({0})"},
    {"extract minute", {timestamp}, "MINUTE({0})"},
    {"date_trunc year", {timestamp}, "DATE_TRUNC('year', {0})"},
    {"date_trunc quarter", {timestamp}, "DATE_TRUNC('quarter', {0})"},
    {"date_trunc month", {timestamp}, "DATE_TRUNC('month', {0})"},
    {"date_trunc day", {timestamp}, "DATE_TRUNC('day', {0})"},
});

constexpr Text setup[] = {"SET TIME ZONE TO 'UTC'", "SET LOCALE TO 'en_US@collation=binary'"};

// Every integer has 64 bits, so a value outside a narrower range is cast to a type that is too small.
#define WITHIN(low, high)                                                                                              \
    "CASE WHEN {0} BETWEEN " low " AND " high " THEN {0} ELSE CAST(CAST({0} AS DECIMAL(1, 0)) AS BIGINT) END"

} // namespace

constinit const Dialect vertica{
    .name = "vertica",
    .title = "Vertica",
    .product = "Vertica",
    .sorted_characters = 65000,
    .digits = 37, // what two words hold
    .narrowed = cast_to_decimal,
    .checked = {WITHIN("-32768", "32767"), WITHIN("-2147483648", "2147483647"), nullptr}, // 64 bits wrap around
    .limit = " LIMIT {0}",
    .offset = " OFFSET {1}",
    .limit_and_offset = " LIMIT {0} OFFSET {1}",
    .lock = " FOR UPDATE",
    .setup = setup,
    .savepoint = "SAVEPOINT {0}",
    .release = "RELEASE SAVEPOINT {0}",
    .rollback_to = "ROLLBACK TO SAVEPOINT {0}",
    .commits_around_ddl = true,
    .enforces_lengths = true,
    .types = types,
    .spellings = spellings,
};

} // namespace braid::dialects
