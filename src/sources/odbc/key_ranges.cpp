#include "sources/odbc/key_ranges.h"

#include <algorithm>

#include "catalog/declarations.h"
#include "remote/rows/split_scan.h"
#include "remote/rows/stream.h"
#include "remote/traits.h"

namespace braid::odbc {

using remote::Statement;

Vec<Statement> split_by_keys(remote::Endpoint endpoint, const Statement& statement, const catalog::RemoteTable& table) {
    constexpr int64 assumed_workers = 2;
    const dialects::Dialect& dialect = remote::dialect_of(endpoint);
    const Vec<AttrNumber> key = catalog::declarations(table.relid)->primary_key;
    const remote::TableUse& use = statement.tables[0];
    const int64 count = remote::count_parts(endpoint, statement, assumed_workers, 0);
    if (!dialect.has_key_ranges || count < 2 || key.empty() || statement.sql.count(remote::Part::Kind::from) == 0 ||
        dialects::family_of(get_atttype(table.relid, key[0])) != dialects::Family::integer ||
        !catalog::remote_indexes(table.relid).any([&](const Vec<AttrNumber>& index) { return index[0] == key[0]; }))
        return {};

    const Text column = concat(use.alias, ".", dialect.quoted(table.column_names[key[0] - 1]));
    const remote::Sql estimate = remote::Sql::with_placeholders(
        "SELECT table_rows FROM information_schema.tables "
        "WHERE table_schema = IF($1 = '', DATABASE(), $1) AND table_name = $2 AND engine = 'InnoDB'");
    const Statement survey{
        .sql = remote::joined("SELECT MIN(", column, "), MAX(", column, "), (", estimate, ") FROM ", use.sql, " ",
                              use.alias),
        .parameters = {{TEXTOID, CStringGetTextDatum(table.schema_name != nullptr ? table.schema_name : ""), false},
                       {TEXTOID, CStringGetTextDatum(table.table_name), false}},
        .columns = {{INT8OID, -1}, {INT8OID, -1}, {FLOAT8OID, -1}},
        .is_alone = true};
    Vec<remote::Row> rows;
    if (!remote::try_fetch_all(endpoint, survey, rows) || rows[0].nulls[0] || rows[0].nulls[2] ||
        statement.expected_rows < remote::least_share_of_table * DatumGetFloat8(rows[0].values[2]))
        return {};
    const int64 lowest = DatumGetInt64(rows[0].values[0]);
    const int64 step = std::max(DatumGetInt64(rows[0].values[1]) / count - lowest / count, int64{0});
    const auto is_before = [&](int64 part) {
        return psprintf("%s < " INT64_FORMAT, column, static_cast<int64>(int128{lowest} + int128{step} * part));
    };
    Vec<Statement> parts;
    for (int64 part = 0; part < count; ++part) {
        parts.push(statement);
        if (part == 0)
            parts.back().add_condition(concat("(", column, " IS NULL OR ", is_before(1), ")"));
        else
            parts.back().add_condition(concat("NOT ", is_before(part)));
        if (part > 0 && part + 1 < count)
            parts.back().add_condition(is_before(part + 1));
    }
    return parts;
}

} // namespace braid::odbc
