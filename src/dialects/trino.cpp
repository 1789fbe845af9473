// Trino, as run on release 434.

#include "dialects/trino.h"

namespace braid::dialects {
namespace {

using enum Family;

constexpr Type types[] = {
    {boolean, "boolean", "{0}"},
    {integer, "bigint", "{0}"},
    {decimal, "decimal", "DECIMAL '{0}'"},
    {text, "varchar", "{0}"},
    {padded, "varchar", "{0}", true, "rtrim({0}, ' ')"},
    {date, "date", "DATE '{0}'"},
    {timestamp, "timestamp(6)", "TIMESTAMP '{0}'"},
    // A value keeps its own zone, in which an hour may come twice.
    {.family = instant,
     .name = "timestamp(6) with time zone",
     .literal = "TIMESTAMP '{0} UTC'",
     .result = "at_timezone(CAST({0} AS timestamp(6) with time zone), 'UTC')"},
    // NaN is neither equal to itself nor above other numbers.
    {.family = real, .name = "double", .literal = "{0}", .is_compared = false, .is_summed = true},
    {single, "real", "REAL '{0}'", false},
    {bytes, "varbinary", "X'{0}'", false},
};

#define UPPER "'ABCDEFGHIJKLMNOPQRSTUVWXYZ'"
#define LOWER "'abcdefghijklmnopqrstuvwxyz'"
#define FOLDED(value) "translate(" value ", " UPPER ", " LOWER ")"

// Whole numbers are computed in 64 bits, whatever the types of the literals.
constexpr Spelling spellings[] = {
    // A bare NULL has a type that functions and joins refuse. These widen nothing that they are combined with.
    {"null", {integer}, "CAST(NULL AS integer)"},
    {"null", {decimal}, "CAST(NULL AS decimal(1,0))"},
    {"null", {text}, "CAST(NULL AS varchar(0))"},
    {"null", {padded}, "CAST(NULL AS varchar(0))"},
    {"null", {any}, "CAST(NULL AS {0})"},
    {"+", {integer, integer}, "(CAST({0} AS bigint) + {1})"},
    {"-", {integer, integer}, "(CAST({0} AS bigint) - {1})"},
    {"*", {integer, integer}, "(CAST({0} AS bigint) * {1})"},
    {"/", {integer, integer}, "(CAST({0} AS bigint) / {1})"},
    {"%", {integer, integer}, "(CAST({0} AS bigint) % {1})"},
    {"-", {integer}, "(- CAST({0} AS bigint))"},
    {"abs", {integer}, "abs(CAST({0} AS bigint))"},
    {"&", {integer, integer}, "bitwise_and({0}, {1})"},
    {"|", {integer, integer}, "bitwise_or({0}, {1})"},
    {"+", {decimal, decimal}, "({0} + {1})"},
    {"-", {decimal, decimal}, "({0} - {1})"},
    {"*", {decimal, decimal}, "({0} * {1})"},
    {"-", {decimal}, "(- {0})"},
    {"abs", {decimal}, "abs({0})"},
    {"round", {decimal}, "round({0})"},
    {"round", {decimal, integer}, "round({0}, {1})", When::not_negative},
    {"int2", {integer}, "{0}"},
    {"int4", {integer}, "{0}"},
    {"int8", {integer}, "{0}"},
    {"int2", {decimal}, "CAST({0} AS smallint)"},
    {"int4", {decimal}, "CAST({0} AS integer)"},
    {"int8", {decimal}, "CAST({0} AS bigint)"},
    {"numeric", {integer}, "CAST({0} AS decimal(19,0))"},
    {"text", {padded}, "{0}"},
    {"||", {text, text}, "({0} || {1})"},
    {"length", {text}, "length({0})"},
    {"strpos", {text, text}, "strpos({0}, {1})"},
    {"starts_with", {text, text}, "starts_with({0}, {1})"},
    {"substr", {text, integer}, "substr({0}, {1})", When::in_string},
    {"substr", {text, integer, integer}, "substr({0}, {1}, {2})", When::in_string},
    {"left", {text, integer}, "substr({0}, 1, {1})", When::not_negative},
    {"right", {text, integer}, "substr({0}, greatest(length({0}) - {1}, 0) + 1)", When::not_negative},
    // Without a second argument, these remove all kinds of white space.
    {"btrim", {text}, "trim({0}, ' ')"},
    {"ltrim", {text}, "ltrim({0}, ' ')"},
    {"rtrim", {text}, "rtrim({0}, ' ')"},
    {"lower", {text}, FOLDED("{0}"), When::ascii_case},
    {"upper", {text}, "translate({0}, " LOWER ", " UPPER ")", When::ascii_case},
    {"~~", {text, text}, "({0} LIKE {1} ESCAPE '!')", When::pattern},
    {"!~~", {text, text}, "({0} NOT LIKE {1} ESCAPE '!')", When::pattern},
    {"~~*", {text, text}, "(" FOLDED("{0}") " LIKE " FOLDED("{1}") " ESCAPE '!')", When::ascii_pattern},
    {"+", {date, integer}, "date_add('day', {1}, {0})"},
    {"-", {date, integer}, "date_add('day', - CAST({1} AS bigint), {0})"},
    {"-", {date, date}, "date_diff('day', {1}, {0})"},
    {"date", {timestamp}, "CAST({0} AS date)"},
    {"timestamp", {date}, "CAST({0} AS timestamp(6))"},
    {"extract year", {any}, "(year({0}) - IF(year({0}) > 0, 0, 1))"}, // PostgreSQL has no year 0
    {"extract quarter", {any}, "quarter({0})"},
    {"extract month", {any}, "month({0})"},
    {"extract week", {any}, "week({0})"},
    {"extract day", {any}, "day({0})"},
    {"extract doy", {any}, "day_of_year({0})"},
    {"extract dow", {any}, "(day_of_week({0}) % 7)"},
    {"extract isodow", {any}, "day_of_week({0})"},
    {"extract hour", {timestamp}, "hour({0})"},
    {"extract minute", {timestamp}, "minute({0})"},
    {"date_trunc year", {timestamp}, "date_trunc('year', {0})"},
    {"date_trunc quarter", {timestamp}, "date_trunc('quarter', {0})"},
    {"date_trunc month", {timestamp}, "date_trunc('month', {0})"},
    {"date_trunc week", {timestamp}, "date_trunc('week', {0})"},
    {"date_trunc day", {timestamp}, "date_trunc('day', {0})"},
    {"date_trunc hour", {timestamp}, "date_trunc('hour', {0})"},
    {"date_trunc minute", {timestamp}, "date_trunc('minute', {0})"},
    {"count", {}, "count(*){over}"},
    {"count", {any}, "count({distinct}{0}){over}"},
    {"sum", {integer}, "sum({distinct}{0}){over}", When::short_sum},
    {"sum", {integer}, "sum({distinct}CAST({0} AS decimal(19,0))){over}"},
    {"sum", {decimal}, "sum({distinct}{0}){over}"},
    {"sum", {real}, "sum({0})"},
    {"min", {any}, "min({0}){over}", When::ordered},
    {"max", {any}, "max({0}){over}", When::ordered},
    {"bool_and", {boolean}, "bool_and({0})"},
    {"bool_or", {boolean}, "bool_or({0})"},
    {"row_number", {}, "row_number(){over}"},
    {"rank", {}, "rank(){over}"},
    {"dense_rank", {}, "dense_rank(){over}"},
};

} // namespace

// Grouping sets take only plain columns, and many correlated subqueries are refused, so neither is sent.
constinit const Dialect trino{
    .name = "trino",
    .title = "Trino",
    .was_run = true,
    .digits = 38,
    .most_scale = 37,
    .narrowed = "CAST({0} AS decimal({1},{2}))", // it rounds from release 477 on
    .checked = {"CAST({0} AS smallint)", "CAST({0} AS integer)", "{0}"},
    .first_date = -2451545, // PostgreSQL's first
    .last_date = 25000000,  // near the last that has a time zone, in the year 70447
    .has_boolean_values = true,
    .nulls = Nulls::clause,
    .limit = " LIMIT {0}",
    .offset = " OFFSET {1}",
    .limit_and_offset = " OFFSET {1} LIMIT {0}",
    .no_limit = "ALL",
    .longest_limit = PG_INT32_MAX / 2, // the offset is added to it
    .has_full_join = true,
    .has_union = true,
    .has_set_operations = true,
    .has_windows = true,
    .has_subqueries = true,
    .has_semi_joins = true,
    .most_values = 10000,
    .rows = " UNION ALL VALUES {0}",
    .most_bytes = 300000, // of the million characters that a statement may have
    .value_ms = 0.05,
    .types = types,
    .spellings = spellings,
};

const Dialect& with_widest_numbers() {
    return trino;
}

} // namespace braid::dialects
