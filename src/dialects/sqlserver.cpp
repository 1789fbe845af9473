// SQL Server from 2012, Azure SQL and Fabric, written from the manual. Synapse lacks OFFSET and FETCH.

#include "dialects/known.h"
#include "dialects/standard.h"

namespace braid::dialects {
namespace {

using enum Family;

// Every collation ignores trailing spaces, so a string's length in bytes completes its key.
#define EXACT "CAST({0} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2"

// A DATETIME counts in 300ths of a second and a DATETIME2 has seven digits. The cast shows filters what a scan gets.
constexpr Type types[] = {
    {integer, "BIGINT", "{0}"},
    {decimal, "DECIMAL", "{0}"},
    {date, "DATE", "CAST('{0}' AS DATE)"},
    {.family = timestamp,
     .name = "DATETIME2(6)",
     .literal = "CAST('{0}' AS DATETIME2(6))",
     .read = "CAST({0} AS DATETIME2(6))"},
    {.family = instant,
     .name = "DATETIME2(6)",
     .literal = "CAST('{0}' AS DATETIME2(6))",
     .read = "CAST(SWITCHOFFSET(CAST({0} AS DATETIMEOFFSET), '+00:00') AS DATETIME2(6))"},
    {.family = text,
     .name = "NVARCHAR(MAX)",
     .literal = "{0}",
     .is_compared = false,
     .grouped = EXACT ", DATALENGTH({0})"},
    {.family = padded, .name = "NVARCHAR(MAX)", .literal = "{0}", .is_compared = false, .grouped = EXACT},
    {bytes, "VARBINARY(MAX)", "0x{0}", false},
};

// Weekdays are counted from a known Sunday, as DATEPART would follow the login's language.
constexpr auto spellings = with_standard_spellings({
    {"+", {integer, integer}, "(CAST({0} AS BIGINT) + {1})"},
    {"-", {integer, integer}, "(CAST({0} AS BIGINT) - {1})"},
    {"*", {integer, integer}, "(CAST({0} AS BIGINT) * {1})"},
    {"/", {integer, integer}, "(CAST({0} AS BIGINT) / CAST({1} AS BIGINT))", When::nonzero_divisor},
    {"%", {integer, integer}, "(CAST({0} AS BIGINT) % {1})", When::nonzero_divisor},
    {"-", {integer}, "(- CAST({0} AS BIGINT))"},
    {"abs", {integer}, "ABS(CAST({0} AS BIGINT))"},
    {"-", {date, date}, "DATEDIFF(DAY, {1}, {0})"},
    {"date", {timestamp}, "CAST({0} AS DATE)"},
    {"timestamp", {date}, "CAST({0} AS DATETIME2(6))"},
    {"extract year", {any}, "DATEPART(YEAR, {0})"},
    {"extract quarter", {any}, "DATEPART(QUARTER, {0})"},
    {"extract month", {any}, "DATEPART(MONTH, {0})"},
    {"extract week", {any}, "DATEPART(ISO_WEEK, {0})"},
    {"extract day", {any}, "DATEPART(DAY, {0})"},
    {"extract doy", {any}, "DATEPART(DAYOFYEAR, {0})"},
    {"extract dow", {any}, "((DATEDIFF(DAY, CAST('0001-01-07' AS DATE), {0}) + 7) % 7)"},
    {"extract hour", {timestamp}, "DATEPART(HOUR, {0})"},
    {"extract minute", {timestamp}, "DATEPART(MINUTE, {0})"},
    {"date_trunc year", {timestamp}, "CAST(DATEFROMPARTS(YEAR({0}), 1, 1) AS DATETIME2(6))"},
    {"date_trunc month", {timestamp}, "CAST(DATEFROMPARTS(YEAR({0}), MONTH({0}), 1) AS DATETIME2(6))"},
    {"date_trunc day", {timestamp}, "CAST(CAST({0} AS DATE) AS DATETIME2(6))"},
    {"count", {}, "COUNT_BIG(*)"},
    {"count", {any}, "COUNT_BIG({distinct}{0})"},
});

constexpr ImportedType imported_types[] = {{"time", "time"}, {"datetimeoffset", "timestamptz"}};

// With these off, an overflow would give NULL, and a write no row count.
constexpr Text setup[] = {"SET ANSI_WARNINGS ON", "SET ARITHABORT ON", "SET NOCOUNT OFF"};

} // namespace

constinit const Dialect sqlserver{
    .name = "sqlserver",
    .title = "SQL Server",
    .product = "Microsoft SQL Server",
    .backslash = Backslash::joins_lines,
    .unicode_prefix = "N",
    .sorted_characters = 4000,
    .digits = 38,
    .most_scale = 37,
    .narrowed = cast_to_decimal,
    .checked = {"CAST({0} AS SMALLINT)", "CAST({0} AS INT)", "CAST({0} AS BIGINT)"},
    .nulls = Nulls::lowest,
    .limit = " OFFSET 0 ROWS FETCH NEXT {0} ROWS ONLY",
    .offset = " OFFSET {1} ROWS",
    .limit_and_offset = standard_limit,
    .shortest_limit = 1,
    .limit_needs_order = true,
    .limit_needs_names = true,
    .has_full_join = true,
    .has_semi_joins = true,
    .rows_per_insert = 1000,
    .runs_whole_writes = true,
    .lock_hints = {" WITH (UPDLOCK, ROWLOCK)", " WITH (UPDLOCK, ROWLOCK, READPAST)",
                   " WITH (UPDLOCK, ROWLOCK, NOWAIT)"},
    .setup = setup,
    .enforces_keys = true,
    .reports_on_triggers = true,
    .enforces_lengths = true,
    .imported_types = imported_types,
    .types = types,
    .spellings = spellings,
};

} // namespace braid::dialects
