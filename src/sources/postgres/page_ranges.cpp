#include "sources/postgres/page_ranges.h"

#include <algorithm>

#include "remote/rows/split_scan.h"
#include "remote/rows/stream.h"

namespace braid::libpq {
namespace {

using remote::Statement;

// No row unless the source can scan a range of this table's pages, as it can from version 14.
constexpr Text survey_sql = R"(
SELECT pg_relation_size(c.oid) / current_setting('block_size')::int, reltuples::float8,
       (SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND wait_event IS NULL AND pid <> pg_backend_pid()),
       1 + least(current_setting('max_parallel_workers_per_gather')::int8, current_setting('max_parallel_workers')::int8)
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_am a ON a.oid = relam
WHERE nspname = $1::name AND relname = $2::name AND amname = 'heap' AND NOT relhassubclass AND NOT relrowsecurity
  AND has_table_privilege(c.oid, 'SELECT') AND current_setting('server_version_num')::int >= 140000)";

} // namespace

Vec<Statement> split_by_pages(remote::Endpoint endpoint, const Statement& statement,
                              const catalog::RemoteTable& table) {
    const Statement survey{.sql = remote::Sql::with_placeholders(survey_sql),
                           .parameters = {{TEXTOID, CStringGetTextDatum(table.schema_name), false},
                                          {TEXTOID, CStringGetTextDatum(table.table_name), false}},
                           .columns = {{INT8OID, -1}, {FLOAT8OID, -1}, {INT8OID, -1}, {INT8OID, -1}},
                           .is_alone = true};
    Vec<remote::Row> rows;
    if (!remote::try_fetch_all(endpoint, survey, rows) || rows.empty())
        return {};
    if (statement.expected_rows < remote::least_share_of_table * DatumGetFloat8(rows[0].values[1]))
        return {};
    const int64 pages = DatumGetInt64(rows[0].values[0]), running = DatumGetInt64(rows[0].values[2]);
    const int64 count =
        std::min(remote::count_parts(endpoint, statement, DatumGetInt64(rows[0].values[3]), running), pages);
    if (count <= 1)
        return {};
    Vec<Statement> parts;
    for (int64 part = 0; part < count; ++part) {
        parts.push(statement);
        parts.back().tables[0].pages = {pages * part / count, part + 1 < count ? pages * (part + 1) / count : -1};
    }
    return parts;
}

} // namespace braid::libpq
