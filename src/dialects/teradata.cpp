// Teradata, written from the manual.

#include "dialects/known.h"
#include "dialects/standard.h"

namespace braid::dialects {
namespace {

using enum Family;

// A session in Teradata mode ignores case, and every session trailing spaces.
constexpr Type types[] = {
    {integer, "BIGINT", "{0}"},
    {decimal, "DECIMAL", "{0}"},
    {date, "DATE", "DATE '{0}'"},
    {timestamp, "TIMESTAMP(6)", "TIMESTAMP '{0}'"},
    {.family = text, .name = "VARCHAR(32000)", .literal = "{0}", .is_compared = false, .grouped = "CHAR2HEXINT({0})"},
    {.family = padded,
     .name = "VARCHAR(32000)",
     .literal = "{0}",
     .is_compared = false,
     .grouped = "CHAR2HEXINT(RTRIM({0}))"},
};

constexpr auto spellings = with_standard_spellings({
    {"+", {integer, integer}, "(CAST({0} AS BIGINT) + {1})"},
    {"-", {integer, integer}, "(CAST({0} AS BIGINT) - {1})"},
    {"*", {integer, integer}, "(CAST({0} AS BIGINT) * {1})"},
    {"/", {integer, integer}, "(CAST({0} AS BIGINT) / CAST({1} AS BIGINT))", When::nonzero_divisor},
    {"%", {integer, integer}, "(CAST({0} AS BIGINT) MOD {1})", When::nonzero_divisor},
    {"-", {integer}, "(- CAST({0} AS BIGINT))"},
    {"abs", {integer}, "ABS(CAST({0} AS BIGINT))"},
    {"-", {date, date}, "({0} - {1})"},
    {"date", {timestamp}, "CAST({0} AS DATE)"},
    {"timestamp", {date}, "CAST({0} AS TIMESTAMP(6))"},
    {"extract year", {any}, "EXTRACT(YEAR FROM {0})"},
    {"extract quarter", {any}, "((EXTRACT(MONTH FROM {0}) + 2) / 3)"},
    {"extract month", {any}, "EXTRACT(MONTH FROM {0})"},
    {"extract day", {any}, "EXTRACT(DAY FROM {0})"},
    {"extract hour", {timestamp}, "EXTRACT(HOUR FROM {0})"},
    {"extract minute", {timestamp}, "EXTRACT(MINUTE FROM {0})"},
    {"date_trunc month", {timestamp}, "CAST(CAST({0} AS DATE) - EXTRACT(DAY FROM {0}) + 1 AS TIMESTAMP(6))"},
    {"date_trunc day", {timestamp}, "CAST(CAST({0} AS DATE) AS TIMESTAMP(6))"},
    {"count", {}, "CAST(COUNT(*) AS BIGINT)"},
    {"count", {any}, "CAST(COUNT({distinct}{0}) AS BIGINT)"},
});

// The driver calls a NUMBER without a precision a double, though it is exact.
constexpr ImportedType imported_types[] = {{"NUMBER", "numeric"}};

constexpr Text setup[] = {"SET TIME ZONE INTERVAL '00:00' HOUR TO MINUTE"};

} // namespace

constinit const Dialect teradata{
    .name = "teradata",
    .title = "Teradata",
    .product = "Teradata",
    .sorted_characters = 4000,
    .digits = 38,
    .most_scale = 37,
    // A result has no more digits than its wider operand or the server's MaxDecimal, which may be 15.
    .narrowed = "CAST({0} AS DECIMAL(38, {2}))",
    .checked = {"CAST({0} AS SMALLINT)", "CAST({0} AS INTEGER)", "CAST({0} AS BIGINT)"},
    .nulls = Nulls::lowest,
    .setup = setup,
    .enforces_lengths = true,
    .imported_types = imported_types,
    .types = types,
    .spellings = spellings,
};

} // namespace braid::dialects
