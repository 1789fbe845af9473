#include "remote/rows/split_scan.h"

#include <algorithm>

#include "catalog/declarations.h"
#include "catalog/source_kind.h"
#include "pg/settings.h"
#include "remote/connections/login.h"
#include "remote/connections/overlap.h"
#include "remote/rows/stream.h"
#include "remote/traits.h"

namespace braid::remote {
namespace {

// A part then takes 70 ms or more, beside 10 ms for getting it started.
constexpr double fewest_rows_in_part = 100'000;

// Below this share of the table an index may serve the scan, and every part would walk all of it.
constexpr double least_share_of_table = 0.25;

// No row unless the source can scan a range of this table's pages, as it can from version 14.
constexpr Text survey_sql = R"(
SELECT pg_relation_size(c.oid) / current_setting('block_size')::int, reltuples::float8,
       (SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND wait_event IS NULL AND pid <> pg_backend_pid()),
       1 + least(current_setting('max_parallel_workers_per_gather')::int8, current_setting('max_parallel_workers')::int8)
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_am a ON a.oid = relam
WHERE nspname = $1::name AND relname = $2::name AND amname = 'heap' AND NOT relhassubclass AND NOT relrowsecurity
  AND has_table_privilege(c.oid, 'SELECT') AND current_setting('server_version_num')::int >= 140000)";

int64 count_parts(Endpoint endpoint, const Statement& statement, int64 default_workers, int64 running) {
    const auto declared = static_cast<int64>(catalog::link_options(endpoint.server).parallelism);
    return std::min({(declared > 0 ? declared : default_workers) - running,
                     static_cast<int64>(statement.expected_rows / fewest_rows_in_part),
                     int64{settings::connections_per_server}});
}

Vec<Statement> split_by_pages(Endpoint endpoint, const Statement& statement, const catalog::RemoteTable* table) {
    const Statement survey{.sql = survey_sql,
                           .parameters = {{TEXTOID, CStringGetTextDatum(table->schema_name), false},
                                          {TEXTOID, CStringGetTextDatum(table->table_name), false}},
                           .columns = {{INT8OID, -1}, {FLOAT8OID, -1}, {INT8OID, -1}, {INT8OID, -1}},
                           .is_alone = true};
    Vec<Row> rows;
    if (!try_fetch_all(endpoint, survey, rows) || rows.empty() ||
        statement.expected_rows < least_share_of_table * DatumGetFloat8(rows[0].values[1]))
        return {};
    const int64 pages = DatumGetInt64(rows[0].values[0]), running = DatumGetInt64(rows[0].values[2]);
    const int64 count = std::min(count_parts(endpoint, statement, DatumGetInt64(rows[0].values[3]), running), pages);
    Vec<Statement> parts;
    for (int64 part = 0; count > 1 && part < count; ++part) {
        parts.push(statement);
        parts.back().tables[0].pages = {pages * part / count, part + 1 < count ? pages * (part + 1) / count : -1};
    }
    return parts;
}

// For MariaDB, by the whole number that leads the primary key. Only InnoDB's tables have snapshots.
Vec<Statement> split_by_keys(Endpoint endpoint, const Statement& statement, const catalog::RemoteTable* table) {
    constexpr int64 assumed_workers = 2;
    const dialects::Dialect& dialect = dialect_of(endpoint);
    const Vec<AttrNumber> key = catalog::declarations(table->relid)->primary_key;
    const TableUse& use = statement.tables[0];
    const std::string_view rest = statement.sql + use.offset + use.length;
    const int64 count = count_parts(endpoint, statement, assumed_workers, 0);
    if (dialect.commit_mark == nullptr || count < 2 || key.empty() ||
        (rest != " r1" && !rest.starts_with(" r1 WHERE ")) ||
        dialects::family_of(get_atttype(table->relid, key[0])) != dialects::Family::integer ||
        !catalog::remote_indexes(table->relid).any([&](const Vec<AttrNumber>& index) { return index[0] == key[0]; }))
        return {};

    const Text column = concat("r1.", dialect.quoted(table->column_names[key[0] - 1]));
    const Statement survey{
        .sql =
            concat("SELECT MIN(", column, "), MAX(", column, "), (SELECT table_rows FROM information_schema.tables ",
                   "WHERE table_schema = IF($1 = '', DATABASE(), $1) AND table_name = $2 AND engine = 'InnoDB') FROM ",
                   pnstrdup(statement.sql + use.offset, use.length), " r1"),
        .parameters = {{TEXTOID, CStringGetTextDatum(table->schema_name != nullptr ? table->schema_name : ""), false},
                       {TEXTOID, CStringGetTextDatum(table->table_name), false}},
        .columns = {{INT8OID, -1}, {INT8OID, -1}, {FLOAT8OID, -1}},
        .is_alone = true};
    Vec<Row> rows;
    if (!try_fetch_all(endpoint, survey, rows) || rows[0].nulls[0] || rows[0].nulls[2] ||
        statement.expected_rows < least_share_of_table * DatumGetFloat8(rows[0].values[2]))
        return {};
    const int64 lowest = DatumGetInt64(rows[0].values[0]);
    const int64 step = std::max(DatumGetInt64(rows[0].values[1]) / count - lowest / count, int64{0});
    const auto is_before = [&](int64 part) {
        return psprintf("%s < " INT64_FORMAT, column, static_cast<int64>(int128{lowest} + int128{step} * part));
    };
    Vec<Statement> parts;
    for (int64 part = 0; part < count; ++part) {
        parts.push(statement);
        parts.back().sql =
            concat(statement.sql, rest == " r1" ? " WHERE " : " AND ",
                   part == 0 ? concat("(", column, " IS NULL OR ", is_before(1), ")") : concat("NOT ", is_before(part)),
                   part > 0 && part + 1 < count ? concat(" AND ", is_before(part + 1)) : "");
    }
    return parts;
}

} // namespace

Vec<Statement> split_scan(Endpoint endpoint, const Statement& statement) {
    if (!statement.is_plain_scan || statement.may_be_abandoned || statement.locks_rows ||
        statement.expected_rows < 2 * fewest_rows_in_part || statement.tables.size() != 1)
        return {};
    const catalog::RemoteTable* table = catalog::remote_table(statement.tables[0].relid);
    if (table->query != nullptr || !pg::entry([&] { return could_overlap_now(*login_for(endpoint)); }))
        return {};
    const auto split = catalog::kind_of(endpoint.server).has_hub_catalogs ? split_by_pages : split_by_keys;
    return split(endpoint, statement, table).map([](Statement part) {
        part.is_alone = false;
        return part;
    });
}

} // namespace braid::remote
