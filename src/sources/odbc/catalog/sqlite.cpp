// The catalog of SQLite. A column's type there is a free text that nothing enforces.

#include <algorithm>

#include "dialects/known.h"
#include "pg/subtransaction.h"
#include "sources/odbc/catalog/catalog.h"

namespace braid::schema::odbc {
namespace {

constexpr Text tables_sql = R"(
    SELECT name, type FROM pragma_table_list WHERE schema = $1 AND type IN ('table', 'view', 'virtual')
        AND name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY name)";

// Only the rowid and the key of a table WITHOUT ROWID are never null; the pragma says so of the latter.
constexpr Text columns_sql = R"(
    SELECT name, type, "notnull" OR pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list($2, $1) WHERE origin = 'pk')
    FROM pragma_table_xinfo($2, $1) WHERE hidden <> 1 ORDER BY cid)";

constexpr Text indexes_sql = R"(
    SELECT l.name, l."unique", i.name FROM pragma_index_list($2, $1) l, pragma_index_info(l.name, $1) i
    WHERE NOT l.partial ORDER BY l.name, i.seqno)";

constexpr Text primary_key_sql = "SELECT name FROM pragma_table_info($2, $1) WHERE pk ORDER BY pk";

bool contains(Text type, Text word) {
    return strcasestr(type, word) != nullptr;
}

// In the order of SQLite's own rules, after the names to which its users give a meaning.
Text hub_type_of(Text type) {
    int precision = 0;
    int scale = 0;
    if (contains(type, "bool"))
        return "boolean";
    if (contains(type, "timestamp") || contains(type, "datetime"))
        return contains(type, "tz") || contains(type, "with time") ? "timestamptz" : "timestamp";
    if (pg_strcasecmp(type, "date") == 0)
        return "date";
    if (contains(type, "int") && !contains(type, "point") && !contains(type, "interval"))
        return "bigint";
    if (contains(type, "blob"))
        return "bytea";
    if (contains(type, "real") || contains(type, "floa") || contains(type, "doub"))
        return "double precision";
    if (!contains(type, "dec") && !contains(type, "num"))
        return "text";
    if (const Text open = strchr(type, '(')) {
        char* rest = nullptr;
        precision = static_cast<int>(strtol(open + 1, &rest, 10));
        scale = strchr(rest, ',') != nullptr ? static_cast<int>(strtol(strchr(rest, ',') + 1, nullptr, 10)) : 0;
    }
    return precision > 0 && scale >= 0 && scale <= precision ? psprintf("numeric(%d,%d)", precision, scale) : "numeric";
}

// 1.001 and 1.002 may round to one decimal, two values may spell one date, and a column without
// a type tells 1 from '1'.
bool is_key_column(const SourceColumn* column) {
    return column != nullptr && !same_text(column->type.name, "") && !contains(column->type.name, "any") &&
           Names{"bigint", "text", "bytea"}.any([&](Text type) { return same_text(type, column->type.hub_type); });
}

// A view's computed column has no declared type, so its first values tell. One that fails to compute stays text.
void type_computed_columns(remote::Endpoint endpoint, SourceTable& view) {
    constexpr int sampled_rows = 10000;
    Vec<SourceColumn*> computed;
    for (SourceColumn& column : view.columns)
        if (same_text(column.type.name, ""))
            computed.push(&column);
    if (computed.empty())
        return;
    const Vec<Text> classes = computed.map([](const SourceColumn* column) {
        return concat("group_concat(DISTINCT nullif(typeof(v.", dialects::sqlite.quoted(column->name), "), 'null'))");
    });
    const Text sql = psprintf("SELECT %s FROM (SELECT * FROM %s LIMIT %d) v", join_text(classes, ", "),
                              dialects::sqlite.qualified(view.schema, view.name), sampled_rows);
    pg::TextRow found;
    if (pg::attempt([&] { found = remote::ask(endpoint, sql, computed.size())[0]; }) != nullptr)
        return;
    for (int index = 0; index < computed.size(); ++index) {
        SourceType& type = computed[index]->type;
        if (same_text(found[index], "integer"))
            type.hub_type = "bigint";
        else if (has_name({"real", "real,integer", "integer,real"}, found[index]))
            type.hub_type = "double precision";
        else if (same_text(found[index], "blob"))
            type.hub_type = "bytea";
        type.is_unknown = found[index] == nullptr;
    }
}

Names schemas(remote::Endpoint endpoint, bool /*with_system*/) {
    return column_of(
        remote::ask(endpoint, "SELECT name FROM pragma_database_list WHERE name <> 'temp' ORDER BY seq", 1), 0);
}

// Foreign keys are left out: SQLite enforces them only for those who ask it to.
SourceTable table(remote::Endpoint endpoint, Text schema, Text name) {
    SourceTable found{.schema = schema, .name = name};
    for (const pg::TextRow& row : remote::ask(endpoint, columns_sql, 3, {schema, name})) {
        const Text type = hub_type_of(row[1]);
        found.columns.push({row[0], {row[1], type}, same_text(row[2], "1") && !may_hold_zero_date(type)});
    }
    const auto is_key = [&](const Names& columns) {
        return columns.all([&](Text column) { return is_key_column(column_named(found, column)); });
    };
    const Names primary = column_of(remote::ask(endpoint, primary_key_sql, 1, {schema, name}), 0);
    if (is_key(primary) && primary.all([&](Text column) { return column_named(found, column)->not_null; }))
        found.primary_key = primary;
    each_run(remote::ask(endpoint, indexes_sql, 3, {schema, name}), 1, [&](const Vec<pg::TextRow>& index) {
        const Names columns = column_of(index, 2);
        if (same_text(index[0][1], "1") && is_key(columns) &&
            !std::ranges::equal(columns, found.primary_key, same_text))
            found.unique_keys.push({columns});
    });
    return found;
}

Vec<SourceTable> tables(remote::Endpoint endpoint, Text schema, const Names& /*only*/) {
    Vec<SourceTable> found;
    for (const pg::TextRow& row : remote::ask(endpoint, tables_sql, 2, {schema})) {
        const Text name = row[0];
        // A view outlives the tables and columns that it reads.
        ErrorData* error = pg::attempt([&] { found.push(table(endpoint, schema, name)); });
        if (error != nullptr && strncmp(error->message, "no such ", strlen("no such ")) != 0)
            ReThrowError(error);
        if (error != nullptr)
            ereport(NOTICE, errmsg("skipping \"%s\", which the source cannot read: %s", name, error->message));
        else if (same_text(row[1], "view"))
            type_computed_columns(endpoint, found.back());
    }
    return found;
}

TableStatistics statistics(remote::Endpoint endpoint, const catalog::RemoteTable& remote) {
    const Names names{remote.schema_name != nullptr ? remote.schema_name : "main", remote.table_name};
    TableStatistics found;
    if (remote::ask(endpoint, "SELECT 1 FROM pragma_table_list($2) WHERE schema = $1 AND type = 'table'", 1, names)
            .empty())
        return found;
    found.rows = strtod(
        remote::ask(endpoint, concat("SELECT count(*) FROM ", dialects::sqlite.qualified(names[0], names[1])), 1)[0][0],
        nullptr);
    if (const Names primary = column_of(remote::ask(endpoint, primary_key_sql, 1, names), 0); !primary.empty())
        found.indexes.push(primary);
    each_run(remote::ask(endpoint, indexes_sql, 3, names), 1, [&](const Vec<pg::TextRow>& index) {
        const Names columns = column_of(index, 2);
        if (!has_name(columns, nullptr) &&
            !found.indexes.any([&](const Names& seen) { return std::ranges::equal(seen, columns, same_text); }))
            found.indexes.push(columns);
    });
    return found;
}

} // namespace

const CatalogReader sqlite{schemas, tables, statistics, "(random() / 18446744073709551616.0 + 0.5)"};

} // namespace braid::schema::odbc
