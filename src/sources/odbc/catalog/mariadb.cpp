// The catalog of MariaDB and MySQL, whose databases are schemas here.

#include "dialects/known.h"
#include "sources/odbc/catalog/catalog.h"

namespace braid::schema::odbc {
namespace {

constexpr Text schemas_sql = R"(
    SELECT schema_name FROM information_schema.schemata
    WHERE $1 = 'all' OR schema_name = DATABASE()
        OR DATABASE() IS NULL AND schema_name NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')
    ORDER BY NOT schema_name <=> DATABASE(), 1)";

// Names in information_schema ignore case, though two tables may differ in nothing else.
constexpr Text columns_sql = R"(
    SELECT table_name, column_name, data_type, column_type, is_nullable, character_maximum_length, numeric_precision,
        numeric_scale, column_comment
    FROM information_schema.columns WHERE table_schema = $1 ORDER BY BINARY table_name, ordinal_position)";

constexpr Text tables_sql =
    "SELECT table_name, table_comment FROM information_schema.tables WHERE table_schema = $1 AND table_type <> 'VIEW'";

// A key that is unique by a prefix, or without regard to case, is unique byte for byte too.
constexpr Text keys_sql = R"(
    SELECT table_name, index_name, column_name FROM information_schema.statistics
    WHERE table_schema = $1 AND non_unique = 0 ORDER BY BINARY table_name, index_name, seq_in_index)";

constexpr Text foreign_keys_sql = R"(
    SELECT table_name, constraint_name, column_name, referenced_table_schema, referenced_table_name,
        referenced_column_name
    FROM information_schema.key_column_usage WHERE table_schema = $1 AND referenced_table_name IS NOT NULL
    ORDER BY BINARY table_name, constraint_name, ordinal_position)";

constexpr Text size_sql = R"(
    SELECT table_rows, data_length FROM information_schema.tables
    WHERE table_schema = COALESCE($1, DATABASE()) AND table_name = $2 AND table_rows IS NOT NULL)";

constexpr Text indexes_sql = R"(
    SELECT index_name, column_name FROM information_schema.statistics
    WHERE table_schema = COALESCE($1, DATABASE()) AND table_name = $2 AND index_type IN ('BTREE', 'HASH')
        AND column_name IS NOT NULL
    ORDER BY index_name, seq_in_index)";

struct TypeName {
    Text source;
    Text hub;
    Text hub_if_unsigned = hub;
};

// TIME is a span of up to 838 hours. An enum is compared as text, so it sorts as text.
constexpr TypeName type_names[] = {
    {"tinyint", "smallint"},
    {"smallint", "smallint", "integer"},
    {"mediumint", "integer"},
    {"int", "integer", "bigint"},
    {"bigint", "bigint", "numeric(20,0)"},
    {"year", "smallint"},
    {"float", "real"},
    {"double", "double precision"},
    {"date", "date"},
    {"datetime", "timestamp"},
    {"timestamp", "timestamptz"},
    {"time", "interval"},
    {"uuid", "uuid"},
    {"json", "json"},
    {"inet4", "inet"},
    {"inet6", "inet"},
    {"set", "text"},
    {"geometry", "bytea"},
    {"point", "bytea"},
    {"linestring", "bytea"},
    {"polygon", "bytea"},
};

enum Field { table, name, data_type, full_type, is_nullable, length, precision, scale, comment, end };

Text hub_type_of(const pg::TextRow& row) {
    const Text type = row[data_type];
    if (same_text(type, "bit"))
        return same_text(row[full_type], "bit(1)") ? "boolean" : row[full_type];
    if (same_text(type, "decimal"))
        return psprintf("numeric(%s,%s)", row[precision], row[scale]);
    // CHAR comes back without its padding, and is compared so.
    if (same_text(type, "varchar") || same_text(type, "char") || same_text(type, "enum"))
        return same_text(row[length], "0") ? "text" : psprintf("varchar(%s)", row[length]);
    if (strstr(type, "text") != nullptr)
        return "text";
    if (strstr(type, "blob") != nullptr || strstr(type, "binary") != nullptr)
        return "bytea";
    for (const TypeName& known : type_names)
        if (same_text(known.source, type))
            return strstr(row[full_type], "unsigned") != nullptr ? known.hub_if_unsigned : known.hub;
    return nullptr;
}

// BOOLEAN is only another name for TINYINT(1), which also holds 2 and 3.
SourceType type_of(const pg::TextRow& row) {
    SourceType type{row[full_type], hub_type_of(row)};
    if (has_name({"tinyint(1)", "tinyint(1) unsigned"}, row[full_type]))
        type.other_hub_type = "boolean";
    else if (same_text(row[data_type], "bit"))
        type.other_hub_type = "bytea";
    return type;
}

Names schemas(remote::Endpoint endpoint, bool with_system) {
    return column_of(remote::ask(endpoint, schemas_sql, 1, {with_system ? "all" : "own"}), 0);
}

Vec<SourceTable> tables(remote::Endpoint endpoint, Text schema, const Names& /*only*/) {
    Vec<SourceTable> found;
    for (const pg::TextRow& row : remote::ask(endpoint, columns_sql, Field::end, {schema}))
        last_table(found, schema, row[table])
            .columns.push({row[name], type_of(row),
                           same_text(row[is_nullable], "NO") && !may_hold_zero_date(hub_type_of(row)),
                           unless_empty(row[comment])});
    for (const pg::TextRow& row : remote::ask(endpoint, tables_sql, 2, {schema}))
        if (SourceTable* owner = table_named(found, row[0]))
            owner->comment = unless_empty(row[1]);
    const auto owner_if = [&](const Vec<pg::TextRow>& key, bool (*test)(const SourceColumn*)) {
        SourceTable* owner = table_named(found, key[0][0]);
        return owner != nullptr &&
                       column_of(key, 2).all([&](Text column) { return test(column_named(*owner, column)); })
                   ? owner
                   : nullptr;
    };
    each_run(remote::ask(endpoint, keys_sql, 3, {schema}), 2, [&](const Vec<pg::TextRow>& key) {
        SourceTable* owner = owner_if(key, keeps_difference);
        if (owner != nullptr && same_text(key[0][1], "PRIMARY"))
            owner->primary_key = column_of(key, 2);
        else if (owner != nullptr)
            owner->unique_keys.push({column_of(key, 2)});
    });
    each_run(remote::ask(endpoint, foreign_keys_sql, 6, {schema}), 2, [&](const Vec<pg::TextRow>& key) {
        if (SourceTable* owner = owner_if(key, keeps_equality))
            owner->foreign_keys.push({column_of(key, 2), key[0][3], key[0][4], column_of(key, 5)});
    });
    return found;
}

TableStatistics statistics(remote::Endpoint endpoint, const catalog::RemoteTable& remote) {
    // InnoDB's count is an estimate, which may be zero for a table that has rows.
    constexpr double least_trusted_rows = 10000;
    TableStatistics found;
    for (const pg::TextRow& row : remote::ask(endpoint, size_sql, 2, {remote.schema_name, remote.table_name})) {
        found.rows = strtod(row[0], nullptr);
        found.pages = row[1] != nullptr ? strtod(row[1], nullptr) / BLCKSZ : -1;
        if (found.rows < least_trusted_rows)
            found.rows = strtod(remote::ask(endpoint,
                                            concat("SELECT COUNT(*) FROM ",
                                                   dialects::mariadb.qualified(remote.schema_name, remote.table_name)),
                                            1)[0][0],
                                nullptr);
    }
    each_run(remote::ask(endpoint, indexes_sql, 2, {remote.schema_name, remote.table_name}), 1,
             [&](const Vec<pg::TextRow>& index) { found.indexes.push(column_of(index, 1)); });
    return found;
}

} // namespace

const CatalogReader mariadb{schemas, tables, statistics, "RAND()"};

} // namespace braid::schema::odbc
