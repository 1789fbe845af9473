// DuckDB 1.5, as the engine sets it up. Its functions are listed in duckdb/, by subject.

#include "dialects/duckdb.h"

#include <algorithm>
#include <array>

#include "dialects/duckdb/aggregates.h"
#include "dialects/duckdb/calendar.h"
#include "dialects/duckdb/numbers.h"
#include "dialects/duckdb/strings.h"
#include "dialects/extras.h"
#include "pg/typmods.h"

namespace braid::dialects {
namespace {

using namespace of_duckdb;

constexpr Type types[] = {
    {boolean, "BOOLEAN", "{0}"},
    {integer, "BIGINT", "{0}"},
    {decimal, "DECIMAL", "{0}"},
    {.family = text, .name = "VARCHAR", .literal = "{0}", .sort_key = "braid_sort_key({0}, {1})"},
    {.family = padded, .name = "VARCHAR", .literal = "{0}", .sort_key = "braid_sort_key({0}, {1})"},
    {date, "DATE", "DATE '{0}'"},
    {timestamp, "TIMESTAMP", "TIMESTAMP '{0}'"},
    {instant, "TIMESTAMPTZ", "TIMESTAMPTZ '{0}+00'"},
    // DuckDB reads a column back from its sort key, where -0 has become 0. A product is a key of its own.
    {.family = real, .name = "DOUBLE", .literal = "CAST('{0}' AS DOUBLE)", .sort_key = "({0} * 1)"},
    {.family = single, .name = "FLOAT", .literal = "CAST('{0}' AS FLOAT)", .sort_key = "({0} * 1)"},
    {bytes, "BLOB", "unhex('{0}')"},
    {uuid, "UUID", "UUID {0}"},
    // DuckDB takes 1 month less 1 day for more than 29 days.
    {.family = interval, .name = "INTERVAL", .literal = "braid_interval({0})", .sort_key = "braid_span({0})"},
    {time_of_day, "TIME", "TIME {0}"},
    {.family = label, .name = "VARCHAR", .literal = "{0}", .sort_key = "braid_rank({0}, {1})"},
};

template <size_t... counts> consteval auto joined(const Spelling (&... lists)[counts]) {
    std::array<Spelling, (counts + ...)> all{};
    auto next = all.begin();
    ((next = std::ranges::copy(lists, next).out), ...);
    return all;
}

constexpr auto spellings = joined(aggregate_spellings, number_spellings, string_spellings, calendar_spellings);

constexpr Extras extras{
    .input = "braid_input({0})",
    .only_value = "list_transform([(SELECT struct_pack(n := count(*), v := any_value(c1)) FROM {0} b)], "
                  "lambda s: CASE WHEN braid_is_single(s['n']) THEN s['v'] END)[1]",
    .collated_comparison = "braid_compare({0}, {1}, {2})",
    .regex_match = "regexp_matches({0}, {1}, 's')",
    .regex_replacement = "regexp_replace({0}, {1}, {2}, {3})",
    .range_offset = "CAST({0} AS HUGEINT)",
    .discrete_percentile = "list_sort(list({0}))[greatest(CAST(ceil({1} * count({0})) AS BIGINT), 1)]",
    .large_grouping = "/* groups 2^{0} rows */ ", // see sources/duckdb/engine/group_arrays.h
};

} // namespace

constinit const Dialect duckdb{
    .name = "duckdb",
    .title = "DuckDB",
    .was_run = true,
    .extras = &extras,
    .concatenation = "({0})",
    .concatenation_separator = " || ",
    .digits = 38,
    .most_scale = 37,
    .first_date = -2451545, // PostgreSQL's own first and last
    .last_date = 2145031948,
    .instant_of = "braid_instant({0}, {zone})",
    .set_back = "braid_set_back({0}, {1}, {2})",
    .holds_infinite_dates = true,
    .holds_infinity = true,
    .has_boolean_values = true,
    .nulls = Nulls::clause,
    .limit = " LIMIT {0}",
    .offset = " OFFSET {1}",
    .limit_and_offset = " LIMIT {0} OFFSET {1}",
    .no_limit = "ALL",
    .has_full_join = true,
    .has_union = true,
    .has_set_operations = true,
    .has_grouping_sets = true,
    .has_windows = true,
    .has_subqueries = true,
    .has_semi_joins = true,
    .has_correlated_subqueries = true,
    .most_tables = 250,
    .most_nesting = 700,
    .most_values = 10000000,
    .types = types,
    .spellings = spellings,
};

bool is_duckdb_decimal(int32 typmod) {
    if (typmod < VARHDRSZ)
        return false;
    const int digits = pg::numeric_precision(typmod);
    const int scale = pg::numeric_scale(typmod);
    return digits <= duckdb.digits && scale >= 0 && scale <= digits;
}

} // namespace braid::dialects
