#include "stored/loading/increment.h"

#include "catalog/declaration_text.h"
#include "pg/fixed_settings.h"
#include "stored/loading/conditions.h"
#include "stored/loading/load.h"
#include "stored/loading/statements.h"
#include "stored/matching/coverage.h"

namespace braid::stored {
namespace {

// How far back a transaction that was open during the whole load may reach. Each increment reads their keys again.
constexpr int watched_row_count = 100'000;

// Null without a value.
Expr* rows_below(const Definition& cache, Text value) {
    if (value == nullptr)
        return nullptr;
    return pg::with_fixed_settings([&] {
        const Text sql = concat(quote_identifier(cache.incremental_key), " < ", quote_literal_cstr(value));
        return pinned_condition(cache, nullptr, read_condition(cache.relid, sql));
    });
}

Text highest_key(const Definition& cache, Expr* among, int skipped) {
    const Text key = quote_identifier(cache.incremental_key);
    return first_value(cache.relid,
                       psprintf("SELECT %s FROM %s WHERE %s IS NOT NULL AND (%s) ORDER BY 1 DESC OFFSET %d LIMIT 1",
                                key, catalog::qualified_name(cache.relid), key,
                                catalog::write_condition(cache.relid, among), skipped));
}

// An update that raised a row's key differs at its new key, so it causes no older rows to be read.
Text lowest_differing_key(const Definition& cache, const Vec<AttrNumber>& row_key, Expr* among) {
    const Text key = quote_identifier(cache.incremental_key);
    const Text rows = catalog::write_condition(cache.relid, among);
    const Text identity = join_text(
        row_key.map([&](AttrNumber number) { return quote_identifier(get_attname(cache.relid, number, false)); }),
        ", ");
    // A source that cannot be asked about its keys may have dropped one. Rows that share one are all read again.
    const Text fresh = concat("SELECT *, count(*) OVER (PARTITION BY ", identity, ") AS \"braid copies\" FROM (",
                              cache.query, "\n) AS stored WHERE ", rows);
    const Text kept = concat("SELECT * FROM ", catalog::qualified_name(cache.relid), " WHERE ", rows);
    return first_value(cache.relid,
                       concat("SELECT coalesce(fresh.", key, ", kept.", key, ") FROM (", fresh, ") fresh FULL JOIN (",
                              kept, ") kept ON ", same_key(cache.relid, row_key), " WHERE fresh.", key,
                              " IS DISTINCT FROM kept.", key, " OR fresh.\"braid copies\" > 1 ORDER BY 1 LIMIT 1"));
}

} // namespace

Expr* settled_rows(const Definition& cache) {
    return rows_below(cache, highest_key(cache, boolean(true), 0));
}

Expr* rows_to_watch(const Definition& cache, Expr* settled) {
    Expr* older = settled != nullptr ? rows_below(cache, highest_key(cache, settled, watched_row_count)) : nullptr;
    return older != nullptr ? complement(older) : boolean(true);
}

Expr* confirmed_rows(const Definition& cache, const Vec<AttrNumber>& row_key, Expr* settled, Expr* watched) {
    Expr* agreed = rows_below(cache, lowest_differing_key(cache, row_key, watched));
    return agreed != nullptr ? all_of({settled, agreed}) : settled;
}

} // namespace braid::stored
