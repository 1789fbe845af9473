// Spark SQL from 3.1, with or without ANSI mode.

#include "dialects/known.h"
#include "dialects/standard.h"

namespace braid::dialects {
namespace {

using enum Family;

// A TIMESTAMP is an instant, which the session sees in UTC.
constexpr Type types[] = {
    {boolean, "BOOLEAN", "{0}"},
    {integer, "BIGINT", "{0}"},
    {decimal, "DECIMAL", "{0}"},
    {date, "DATE", "DATE '{0}'"},
    {timestamp, "TIMESTAMP", "TIMESTAMP '{0}'"},
    {instant, "TIMESTAMP", "TIMESTAMP '{0}'"},
    {.family = text, .name = "STRING", .literal = "{0}", .is_compared = false, .grouped = "CAST({0} AS BINARY)"},
    {padded, "STRING", "{0}", false},
    {bytes, "BINARY", "X'{0}'", false},
};

constexpr auto spellings = with_standard_spellings({
    {"+", {integer, integer}, "(CAST({0} AS BIGINT) + {1})"},
    {"-", {integer, integer}, "(CAST({0} AS BIGINT) - {1})"},
    {"*", {integer, integer}, "(CAST({0} AS BIGINT) * {1})"},
    {"/", {integer, integer}, "(CAST({0} AS BIGINT) DIV {1})", When::nonzero_divisor},
    {"%", {integer, integer}, "({0} % {1})", When::nonzero_divisor},
    {"-", {integer}, "(- CAST({0} AS BIGINT))"},
    {"abs", {integer}, "ABS(CAST({0} AS BIGINT))"},
    {"-", {date, date}, "DATEDIFF({0}, {1})"},
    {"date", {timestamp}, "CAST({0} AS DATE)"},
    {"timestamp", {date}, "CAST({0} AS TIMESTAMP)"},
    {"extract year", {any}, "YEAR({0})"},
    {"extract quarter", {any}, "QUARTER({0})"},
    {"extract month", {any}, "MONTH({0})"},
    {"extract week", {any}, "WEEKOFYEAR({0})"},
    {"extract day", {any}, "DAYOFMONTH({0})"},
    {"extract doy", {any}, "DAYOFYEAR({0})"},
    {"extract dow", {any}, "(DAYOFWEEK({0}) - 1)"},
    {"extract hour", {timestamp}, "HOUR({0})"},
    {"extract minute", {timestamp}, "MINUTE({0})"},
    {"date_trunc year", {timestamp}, "DATE_TRUNC('YEAR', {0})"},
    {"date_trunc quarter", {timestamp}, "DATE_TRUNC('QUARTER', {0})"},
    {"date_trunc month", {timestamp}, "DATE_TRUNC('MONTH', {0})"},
    {"date_trunc week", {timestamp}, "DATE_TRUNC('WEEK', {0})"},
    {"date_trunc day", {timestamp}, "DATE_TRUNC('DAY', {0})"},
});

constexpr Text setup[] = {"SET TIME ZONE 'UTC'"};

// Without ANSI mode no cast fails.
#define WITHIN(low, high)                                                                                              \
    "CASE WHEN {0} NOT BETWEEN " low " AND " high " THEN RAISE_ERROR('integer out of range') ELSE {0} END"

} // namespace

constinit const Dialect spark{
    .name = "spark",
    .title = "Spark SQL",
    .product = "Spark",
    .quote = '`',
    .unusual_string = "CAST(X'{0}' AS STRING)",
    .unusual_characters = "\\'$", // ${name} is replaced even in a string
    .digits = 38,
    .most_scale = 37,
    .narrowed = cast_to_decimal,
    .checked = {WITHIN("-32768", "32767"), WITHIN("-2147483648", "2147483647"), nullptr}, // 64 bits may wrap around
    .has_boolean_values = true,
    .nulls = Nulls::clause,
    .limit = " LIMIT {0}",
    .no_limit = "ALL",
    .longest_limit = PG_INT32_MAX,
    .having_reads_keys = false,
    .has_full_join = true,
    .rows_per_insert = 1000,
    .setup = setup,
    .enforces_lengths = true,
    .types = types,
    .spellings = spellings,
};

} // namespace braid::dialects
