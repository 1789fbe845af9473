// The catalog of any other source, through ODBC's own functions.
// Of its keys only the primary one is read: ODBC cannot tell a partial index or an unenforced foreign key.

#include <fnmatch.h>

#include "remote/traits.h"
#include "sources/odbc/catalog/catalog.h"
#include "sources/odbc/driver.h"

namespace braid::schema::odbc {
namespace {

// By the codes that ODBC gives to SQL's types.
constexpr std::pair<int, Text> type_names[] = {
    {-7, "boolean"},   {-6, "smallint"},
    {5, "smallint"},   {4, "integer"},
    {-5, "bigint"},    {7, "real"},
    {91, "date"},      {92, "time"},
    {93, "timestamp"}, {6, "double precision"},
    {-2, "bytea"},     {-3, "bytea"},
    {-4, "bytea"},     {8, "double precision"},
    {-11, "uuid"},     {1, "text"},
    {12, "text"},      {-1, "text"},
    {-8, "text"},      {-9, "text"},
    {-10, "text"},
};
constexpr int char_code = 1, numeric_code = 2, decimal_code = 3, wide_char_code = -8;

enum Field { schema = 1, table, column, code, type_name, precision, scale = 8, is_nullable = 10, remarks, end };

// Null if the engine's own name for the type says no more than its code.
Text hub_type_by_name(const dialects::Dialect& dialect, Text name) {
    for (const dialects::ImportedType& type : dialect.imported_types)
        if (name != nullptr && fnmatch(type.pattern, name, FNM_CASEFOLD) == 0)
            return type.hub_type;
    return nullptr;
}

// The driver of an unknown source may state a length that nothing enforces.
Text string_type_of(const pg::TextRow& row, long type, long length, bool trusts_lengths) {
    constexpr long longest_varchar = 65000;
    if (!trusts_lengths || length <= 0 || length > longest_varchar)
        return "text";
    if (row[type_name] == nullptr || strcasestr(row[type_name], "char") == nullptr)
        return "text";
    const bool is_padded = type == char_code || type == wide_char_code;
    return psprintf(is_padded ? "char(%ld)" : "varchar(%ld)", length);
}

Text hub_type_of(const pg::TextRow& row, const dialects::Dialect& dialect) {
    const long length = row[precision] != nullptr ? strtol(row[precision], nullptr, 10) : 0;
    const long type = strtol(row[code], nullptr, 10);
    if (type == numeric_code || type == decimal_code)
        return row[precision] != nullptr && row[scale] != nullptr && row[scale][0] != '-' && row[precision][0] != '0'
                   ? psprintf("numeric(%s,%s)", row[precision], row[scale])
                   : "numeric";
    if (const Text named = hub_type_by_name(dialect, row[type_name]))
        return named;
    for (const auto& [known, name] : type_names)
        if (known == type)
            return same_text(name, "text") ? string_type_of(row, type, length, dialect.enforces_lengths) : name;
    return nullptr;
}

Names system_schemas(remote::Endpoint endpoint) {
    Names names{"sys", "system", "information_schema", "dbc", "v_catalog", "v_monitor"};
    if (const Text question = remote::dialect_of(endpoint).system_schemas)
        names.append(column_of(remote::ask(endpoint, question, 1), 0));
    return names;
}

Names schemas(remote::Endpoint endpoint, bool with_system) {
    const Names left_out = with_system ? Names() : system_schemas(endpoint);
    Names found;
    for (const pg::TextRow& row : remote::ask(endpoint, braid::odbc::list_tables, schema + 1, {nullptr})) {
        const Text name = unless_empty(row[schema]);
        const bool is_system =
            name != nullptr && left_out.any([&](Text known) { return pg_strcasecmp(known, name) == 0; });
        if (!has_name(found, name) && !is_system)
            found.push(name);
    }
    return found;
}

Vec<SourceTable> tables(remote::Endpoint endpoint, Text wanted, const Names& only) {
    const dialects::Dialect& dialect = remote::dialect_of(endpoint);
    Vec<SourceTable> found;
    const Names patterns = only.empty() ? Names{"%"} : only;
    for (const Text name : patterns) {
        for (const pg::TextRow& row : remote::ask(endpoint, braid::odbc::list_columns, Field::end, {wanted, name})) {
            // The names were taken for patterns, in which _ matches anything.
            if (!same_text(unless_empty(row[schema]), wanted) || (!only.empty() && !same_text(row[table], name)))
                continue;
            last_table(found, wanted, row[table])
                .columns.push({row[column],
                               {row[type_name], hub_type_of(row, dialect)},
                               same_text(row[is_nullable], "0"),
                               unless_empty(row[remarks])});
        }
    }
    if (!dialect.enforces_keys)
        return found;
    for (SourceTable& owner : found) {
        const Names key =
            column_of(remote::ask(endpoint, braid::odbc::list_primary_key, column + 1, {wanted, owner.name}), column);
        if (key.all([&](Text name) { return keeps_difference(column_named(owner, name)); }))
            owner.primary_key = key;
    }
    return found;
}

// One row may describe the table itself, and the others the columns of its indexes, in order.
TableStatistics statistics(remote::Endpoint endpoint, const catalog::RemoteTable& remote) {
    enum { index_name = 5, kind, position, name, cardinality = 10, width };
    TableStatistics found;
    if (remote.query != nullptr)
        return found;
    bool is_whole = false; // no expression has come before in this index
    for (const pg::TextRow& row :
         remote::ask(endpoint, braid::odbc::list_indexes, width, {remote.schema_name, remote.table_name})) {
        if (same_text(row[kind], "0") && row[cardinality] != nullptr && row[cardinality][0] != '0')
            found.rows = strtod(row[cardinality], nullptr);
        if (row[index_name] == nullptr)
            continue;
        const bool is_first = same_text(row[position], "1");
        is_whole = (is_whole || is_first) && unless_empty(row[name]) != nullptr;
        if (is_whole && is_first)
            found.indexes.push({});
        if (is_whole)
            found.indexes.back().push(row[name]);
    }
    return found;
}

} // namespace

const CatalogReader generic{schemas, tables, statistics, nullptr};

} // namespace braid::schema::odbc
