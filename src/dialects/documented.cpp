// Dialects that are written from their manuals, and the generic one for a source that is none of the known.
// None compares text: each of these engines can be set to ignore case, or pads strings when it compares them.
// None lists arithmetic: they round wide decimals, or let integers wrap around, in silence.

#include "dialects/dialect.h"

namespace braid::dialects {
namespace {

using enum Family;

constexpr Type generic_types[] = {
    {integer, "BIGINT", "{0}"},
    {.family = text, .name = "VARCHAR(4000)", .literal = "{0}", .is_compared = false},
};

constexpr Spelling generic_spellings[] = {
    {"count", {}, "COUNT(*)"},
    {"count", {any}, "COUNT({distinct}{0})"},
    {"min", {any}, "MIN({0})", When::ordered},
    {"max", {any}, "MAX({0})", When::ordered},
};

constexpr Type standard_types[] = {
    {integer, "BIGINT", "{0}"},
    {decimal, "DECIMAL", "{0}"},
    {date, "DATE", "DATE '{0}'"},
    {timestamp, "TIMESTAMP(6)", "TIMESTAMP '{0}'"},
    {.family = text, .name = "VARCHAR(32000)", .literal = "{0}", .is_compared = false},
};

// A sum keeps the type of its argument, and may overflow there. 37 digits are what Vertica holds in two words.
#define WIDENED(count, digits)                                                                                         \
    {"count", {}, count("*")}, {"count", {any}, count("{distinct}{0}")},                                               \
        {"sum", {integer}, "SUM({distinct}CAST({0} AS DECIMAL(" digits ", 0)))"},                                      \
        {"sum", {decimal}, "SUM({distinct}CAST({0} AS DECIMAL(" digits ", {scale})))", When::short_sum},               \
        {"min", {any}, "MIN({0})", When::ordered}, {"max", {any}, "MAX({0})", When::ordered},                          \
        {"int8", {integer}, "{0}"}, {                                                                                  \
        "numeric", {integer}, "{0}"                                                                                    \
    }
#define COUNT(what) "COUNT(" what ")"
#define COUNT_BIG(what) "COUNT_BIG(" what ")"
#define CAST_COUNT(what) "CAST(COUNT(" what ") AS BIGINT)"

constexpr Spelling standard_spellings[] = {WIDENED(COUNT, "38")};
constexpr Spelling sqlserver_spellings[] = {WIDENED(COUNT_BIG, "38")};
constexpr Spelling teradata_spellings[] = {WIDENED(CAST_COUNT, "38")};
constexpr Spelling vertica_spellings[] = {WIDENED(COUNT, "37")};

// No timestamp is compared: a DATETIME holds three-hundredths of a second, but shows them rounded.
constexpr Type sqlserver_types[] = {
    {integer, "BIGINT", "{0}"},
    {decimal, "DECIMAL", "{0}"},
    {date, "DATE", "CAST('{0}' AS DATE)"},
    {timestamp, "DATETIME2(6)", "CAST('{0}' AS DATETIME2(6))", false},
    {text, "NVARCHAR(MAX)", "N{0}", false},
    {bytes, "VARBINARY(MAX)", "0x{0}", false},
};

// A DATE has a time of day, so it is a timestamp here.
constexpr Type oracle_types[] = {
    {integer, "NUMBER(19)", "{0}"},
    {decimal, "NUMBER", "{0}"},
    {.family = date,
     .name = "DATE",
     .literal = "DATE '{0}'",
     .read = "TRUNC({0})",
     .result = "TO_CHAR({0}, 'YYYY-MM-DD')"},
    {timestamp, "TIMESTAMP(6)", "TIMESTAMP '{0}'"},
    {text, "VARCHAR2(4000)", "{0}", false},
};
constexpr Text oracle_setup[] = {"ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,'"};

// A TIMESTAMP is an instant, shown in the session's zone.
constexpr Type spark_types[] = {
    {integer, "BIGINT", "{0}"},     {decimal, "DECIMAL", "{0}"},
    {date, "DATE", "DATE '{0}'"},   {timestamp, "TIMESTAMP", "TIMESTAMP '{0}'", false},
    {text, "STRING", "{0}", false}, {bytes, "BINARY", "X'{0}'", false},
};

constexpr Text row_limit = " OFFSET {1} ROWS FETCH NEXT {0} ROWS ONLY";

} // namespace

constinit const Dialect generic{
    .name = "generic",
    .title = "Any other source",
    .backslash = Backslash::unknown,
    .groups_by_expressions = false,
    .most_tables = 15,
    .types = generic_types,
    .spellings = generic_spellings,
};

constinit const Dialect sqlserver{
    .name = "sqlserver",
    .title = "SQL Server",
    .product = "Microsoft SQL Server",
    .backslash = Backslash::joins_lines,
    .digits = 28,
    .most_scale = 10,
    .nulls = Nulls::lowest,
    .limit = " OFFSET 0 ROWS FETCH NEXT {0} ROWS ONLY",
    .offset = " OFFSET {1} ROWS",
    .limit_and_offset = row_limit,
    .shortest_limit = 1,
    .limit_needs_order = true,
    .has_full_join = true,
    .has_semi_joins = true,
    .rows_per_insert = 1000,
    .runs_whole_writes = true,
    .enforces_keys = true,
    .types = sqlserver_types,
    .spellings = sqlserver_spellings,
};

constinit const Dialect oracle{
    .name = "oracle",
    .title = "Oracle",
    .product = "Oracle",
    .is_empty_string_null = true,
    .digits = 38,
    .no_table = " FROM DUAL",
    .nulls = Nulls::clause,
    .limit = " FETCH NEXT {0} ROWS ONLY",
    .offset = " OFFSET {1} ROWS",
    .limit_and_offset = row_limit,
    .has_full_join = true,
    .has_semi_joins = true,
    .runs_whole_writes = true,
    .lock = " FOR UPDATE",
    .setup = oracle_setup,
    .savepoint = "SAVEPOINT {0}",
    .rollback_to = "ROLLBACK TO SAVEPOINT {0}",
    .commits_around_ddl = true,
    .types = oracle_types,
    .spellings = standard_spellings,
};

constinit const Dialect vertica{
    .name = "vertica",
    .title = "Vertica",
    .product = "Vertica",
    .digits = 37,
    .limit = " LIMIT {0}",
    .offset = " OFFSET {1}",
    .limit_and_offset = " LIMIT {0} OFFSET {1}",
    .savepoint = "SAVEPOINT {0}",
    .release = "RELEASE SAVEPOINT {0}",
    .rollback_to = "ROLLBACK TO SAVEPOINT {0}",
    .commits_around_ddl = true,
    .types = standard_types,
    .spellings = vertica_spellings,
};

constinit const Dialect teradata{
    .name = "teradata",
    .title = "Teradata",
    .product = "Teradata",
    .digits = 38,
    .nulls = Nulls::lowest,
    .types = standard_types,
    .spellings = teradata_spellings,
};

constinit const Dialect spark{
    .name = "spark",
    .title = "Spark SQL",
    .product = "Spark",
    .quote = '`',
    .unusual_string = "CAST(X'{0}' AS STRING)",
    .unusual_characters = "\\'$", // ${name} is replaced even in a string
    .digits = 28,
    .most_scale = 10,
    .nulls = Nulls::clause,
    .limit = " LIMIT {0}",
    .no_limit = "ALL",
    .longest_limit = PG_INT32_MAX,
    .has_full_join = true,
    .rows_per_insert = 1000,
    .types = spark_types,
    .spellings = standard_spellings,
};

} // namespace braid::dialects
