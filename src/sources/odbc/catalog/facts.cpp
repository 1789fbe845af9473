#include "sources/odbc/catalog/facts.h"

#include "dialects/literals.h"
#include "sources/odbc/catalog/catalog.h"
#include "sources/odbc/driver.h"

namespace braid::fdw::odbc {
namespace {

using catalog::FactKind;

// Each query takes a table's position, schema and name. It yields the position, a key's name or else an empty string,
// and a column.
struct Queries {
    const dialects::Dialect* dialect;
    Text default_schema;
    Text not_null;
    Text keys;
    bool has_one_spelling_of_a_date;
};

enum Field { position, key_name, column, width };

constexpr Text mariadb_not_null = R"(
    SELECT '%1$d', '', column_name FROM information_schema.columns
    WHERE table_schema = %2$s AND table_name = %3$s AND is_nullable = 'NO')";

constexpr Text mariadb_keys = R"(
    SELECT '%1$d', CONCAT('key ', index_name), column_name FROM information_schema.statistics
    WHERE table_schema = %2$s AND table_name = %3$s AND non_unique = 0)";

// A primary key without an index of its own is the rowid.
constexpr Text sqlite_not_null = R"(
    SELECT '%1$d', '', name FROM pragma_table_xinfo(%3$s, %2$s)
    WHERE "notnull" OR pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(%3$s, %2$s) WHERE origin = 'pk'))";

constexpr Text sqlite_keys = R"(
    SELECT '%1$d', 'primary', name FROM pragma_table_xinfo(%3$s, %2$s) WHERE pk
    UNION ALL
    SELECT '%1$d', 'key ' || l.name, i.name FROM pragma_index_list(%3$s, %2$s) l, pragma_index_info(l.name, %2$s) i
    WHERE l."unique" AND NOT l.partial)";

constexpr Queries all_queries[] = {
    {&dialects::mariadb, "DATABASE()", mariadb_not_null, mariadb_keys, true},
    {&dialects::mysql, "DATABASE()", mariadb_not_null, mariadb_keys, true},
    {&dialects::sqlite, "'main'", sqlite_not_null, sqlite_keys, false},
};

const Queries* queries_for(const dialects::Dialect& dialect) {
    for (const Queries& queries : all_queries)
        if (queries.dialect == &dialect)
            return &queries;
    return nullptr;
}

void read_rows(const Vec<pg::TextRow>& rows, Vec<SourceTable>& tables) {
    each_run(rows, column, [&](const Vec<pg::TextRow>& run) {
        SourceTable& table = tables[pg_strtoint32(run[0][position])];
        if (unless_empty(run[0][key_name]) != nullptr)
            return table.unique_keys.push({column_of(run, column)});
        for (Text name : column_of(run, column))
            table.columns.push({.name = name, .not_null = true});
    });
}

} // namespace

// These engines accept rows that break a foreign key, if told to.
bool can_confirm(const dialects::Dialect& dialect, const catalog::Fact& fact) {
    const Queries* queries = queries_for(dialect);
    if (queries == nullptr || fact.kind == FactKind::reference)
        return false;
    const bool has_date = fact.columns.any([&](AttrNumber column) {
        return Vec<Oid>{DATEOID, TIMESTAMPOID, TIMESTAMPTZOID}.contains(get_atttype(fact.relid, column));
    });
    // A zero date is read as NULL.
    return !has_date || (fact.kind == FactKind::unique && queries->has_one_spelling_of_a_date);
}

FactQuery fact_query(const dialects::Dialect& dialect, const Inquiry& inquiry) {
    const Queries* queries = queries_for(dialect);
    if (queries == nullptr)
        return {};
    const auto literal = [&](Text name) { return dialects::literal(dialect, TEXTOID, CStringGetTextDatum(name)); };
    Vec<Text> arms;
    for (const catalog::Fact* fact : inquiry.facts) {
        const catalog::RemoteTable& table = inquiry.table(fact->relid);
        const Text schema = table.schema_name != nullptr ? literal(table.schema_name) : queries->default_schema;
        const Text arm = psprintf(fact->kind == FactKind::not_null ? queries->not_null : queries->keys,
                                  inquiry.position_of(fact->relid), schema, literal(table.table_name));
        if (!has_name(arms, arm))
            arms.push(arm);
    }
    return {concat(join_text(arms, " UNION ALL "), " ORDER BY 1, 2"), width, read_rows};
}

SourceTable with_primary_key(remote::Endpoint endpoint, const catalog::RemoteTable& table) {
    constexpr int column_name = 3;
    const Names names{table.schema_name, table.table_name};
    const Names key = column_of(ask(endpoint, braid::odbc::list_primary_key, column_name + 1, names), column_name);
    return {.columns = key.map([](Text name) { return SourceColumn{.name = name, .not_null = true}; }),
            .primary_key = key};
}

} // namespace braid::fdw::odbc
