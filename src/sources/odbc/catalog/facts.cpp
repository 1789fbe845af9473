#include "sources/odbc/catalog/facts.h"

#include "dialects/fact_queries.h"
#include "dialects/literals.h"
#include "remote/traits.h"
#include "sources/odbc/catalog/catalog.h"
#include "sources/odbc/driver.h"
#include "sources/postgres/catalog/facts.h"

namespace braid::schema::odbc {
namespace {

using catalog::FactKind;

enum Field { position, key_name, column, width };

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

FactQuery fact_query(remote::Endpoint endpoint, const Inquiry& inquiry) {
    const dialects::Dialect& dialect = remote::dialect_of(endpoint, remote::Contact::never);
    if (dialect.is_postgres)
        return postgres::fact_query(endpoint, inquiry);
    const dialects::FactQueries* queries = dialect.fact_queries;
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
    // Naming a table waits for a migration, and keeps the next one out until the transaction ends.
    for (const catalog::RemoteTable* table : inquiry.tables)
        arms.push(concat("SELECT '', '', '' FROM ", dialect.qualified(table->schema_name, table->table_name),
                         " WHERE 1 = 0"));
    return {concat(join_text(arms, " UNION ALL "), " ORDER BY 1, 2"), width, read_rows};
}

SourceTable with_primary_key(remote::Endpoint endpoint, const catalog::RemoteTable& table) {
    constexpr int column_name = 3;
    const Names names{table.schema_name, table.table_name};
    const Names key =
        column_of(remote::ask(endpoint, braid::odbc::list_primary_key, column_name + 1, names), column_name);
    return {.columns = key.map([](Text name) { return SourceColumn{.name = name, .not_null = true}; }),
            .primary_key = key};
}

} // namespace braid::schema::odbc
