// Oracle from 12c, written from the manual.

#include "dialects/known.h"
#include "dialects/standard.h"

namespace braid::dialects {
namespace {

using enum Family;

// A DATE has a time of day, so it is a timestamp here. Compared with a TIMESTAMP it would lose its indexes.
constexpr Type types[] = {
    {integer, "NUMBER(19)", "{0}"},
    {decimal, "NUMBER", "{0}"},
    {.family = date,
     .name = "DATE",
     .literal = "DATE '{0}'",
     .read = "TRUNC({0})",
     .result = "TO_CHAR({0}, 'YYYY-MM-DD')"},
    {.family = timestamp,
     .name = "TIMESTAMP(6)",
     .literal = "TIMESTAMP '{0}'",
     .whole_second = "TO_DATE('{0}', 'YYYY-MM-DD HH24:MI:SS')"},
    {.family = instant,
     .name = "TIMESTAMP(6) WITH TIME ZONE",
     .literal = "TIMESTAMP '{0} +00:00'",
     .is_compared = false,
     .result = "SYS_EXTRACT_UTC({0})"},
    {.family = text,
     .name = "VARCHAR2(4000)",
     .literal = "{0}",
     .is_compared = false,
     .grouped = "NLSSORT({0}, 'NLS_SORT = BINARY')"},
    {padded, "VARCHAR2(4000)", "{0}", false},
};

// Every number is a decimal of 38 digits, so whole numbers are exact until they are checked.
constexpr auto spellings = with_standard_spellings({
    {"+", {integer, integer}, "({0} + {1})"},
    {"-", {integer, integer}, "({0} - {1})"},
    {"*", {integer, integer}, "({0} * {1})"},
    {"/", {integer, integer}, "TRUNC({0} / {1})", When::nonzero_divisor},
    {"%", {integer, integer}, "MOD({0}, {1})", When::nonzero_divisor},
    {"-", {integer}, "(- {0})"},
    {"abs", {integer}, "ABS({0})"},
    {"date", {timestamp}, "TRUNC({0})"},
    {"timestamp", {date}, "{0}"},
    {"extract year", {any}, "EXTRACT(YEAR FROM {0})"},
    {"extract quarter", {any}, "CEIL(EXTRACT(MONTH FROM {0}) / 3)"},
    {"extract month", {any}, "EXTRACT(MONTH FROM {0})"},
    {"extract day", {any}, "EXTRACT(DAY FROM {0})"},
    {"extract hour", {timestamp}, "EXTRACT(HOUR FROM CAST({0} AS TIMESTAMP))"},
    {"extract minute", {timestamp}, "EXTRACT(MINUTE FROM CAST({0} AS TIMESTAMP))"},
    {"date_trunc year", {timestamp}, "TRUNC({0}, 'YYYY')"},
    {"date_trunc quarter", {timestamp}, "TRUNC({0}, 'Q')"},
    {"date_trunc month", {timestamp}, "TRUNC({0}, 'MM')"},
    {"date_trunc day", {timestamp}, "TRUNC({0})"},
});

// The driver calls a NUMBER without a precision a double, though it is exact, and so is a FLOAT.
constexpr ImportedType imported_types[] = {
    {"NUMBER", "numeric"}, {"FLOAT", "numeric"}, {"TIMESTAMP* WITH TIME ZONE", "timestamptz"}};

constexpr Text setup[] = {"ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' NLS_CALENDAR = 'GREGORIAN' "
                          "NLS_COMP = BINARY NLS_SORT = BINARY TIME_ZONE = '+00:00'"};

// No type has the range of an integer, so a value outside it is cast to one that is too small.
#define WITHIN(low, high) "CASE WHEN {0} BETWEEN " low " AND " high " THEN {0} ELSE CAST({0} AS NUMBER(1)) END"

} // namespace

constinit const Dialect oracle{
    .name = "oracle",
    .title = "Oracle",
    .product = "Oracle",
    .is_empty_string_null = true,
    .sorted_characters = 4000,
    .digits = 38,
    .most_scale = 37,
    .checked = {WITHIN("-32768", "32767"), WITHIN("-2147483648", "2147483647"),
                WITHIN("-9223372036854775808", "9223372036854775807")},
    .no_table = " FROM DUAL",
    .nulls = Nulls::clause,
    .limit = " FETCH NEXT {0} ROWS ONLY",
    .offset = " OFFSET {1} ROWS",
    .limit_and_offset = standard_limit,
    .limit_needs_names = true,
    .has_full_join = true,
    .has_semi_joins = true,
    .runs_whole_writes = true,
    .lock = " FOR UPDATE",
    .setup = setup,
    .savepoint = "SAVEPOINT {0}",
    .rollback_to = "ROLLBACK TO SAVEPOINT {0}",
    .commits_around_ddl = true,
    .system_schemas = "SELECT username FROM all_users WHERE oracle_maintained = 'Y'",
    .enforces_lengths = true,
    .calls_numbers_floats = true,
    .imported_types = imported_types,
    .types = types,
    .spellings = spellings,
};

} // namespace braid::dialects
