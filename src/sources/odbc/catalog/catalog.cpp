#include "sources/odbc/catalog/catalog.h"

#include "remote/traits.h"
#include "sources/odbc/catalog/facts.h"
#include "sources/postgres/catalog/catalog.h"
#include "writer/writer.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid::schema::odbc {
namespace {

// Null for PostgreSQL, whose catalog is read as over libpq.
const CatalogReader* reader_for(remote::Endpoint endpoint) {
    const dialects::Dialect& dialect = remote::dialect_of(endpoint);
    if (dialect.is_postgres)
        return nullptr;
    switch (dialect.kin) {
    case dialects::Kin::mysql:
        return &mariadb;
    case dialects::Kin::sqlite:
        return &sqlite;
    case dialects::Kin::none:
        return &generic;
    }
    pg_unreachable();
}

Vec<SourceTable> describe(remote::Endpoint endpoint, const Selection& selection) {
    const CatalogReader* reader = reader_for(endpoint);
    if (reader == nullptr)
        return postgres::describe(endpoint, selection);
    const Names present = reader->schemas(endpoint, !selection.schemas.empty());
    Vec<SourceTable> tables;
    const Names wanted = selection.schemas.empty() ? present : selection.schemas;
    for (const Text schema : wanted) {
        if (!has_name(present, schema) && !has_name(present, nullptr))
            ereport(ERROR, errcode(ERRCODE_FDW_SCHEMA_NOT_FOUND),
                    errmsg("schema \"%s\" does not exist on server \"%s\"", schema,
                           GetForeignServer(endpoint.server)->servername),
                    errhint("Its schemas are: %s.", join_text(present, ", ")));
        tables.append(reader->tables(endpoint, has_name(present, schema) ? schema : nullptr, selection.tables));
    }
    return tables;
}

// Without a schema, a table is the one that the connection's search path finds.
const catalog::RemoteTable* with_postgres_schema(remote::Endpoint endpoint, const catalog::RemoteTable* table) {
    if (table->schema_name != nullptr || table->query != nullptr)
        return table;
    const Vec<pg::TextRow> found = remote::ask(
        endpoint,
        "SELECT nspname::text FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace "
        "WHERE c.oid = pg_catalog.to_regclass($1)",
        1, {quote_identifier(table->table_name)});
    auto* qualified = make<catalog::RemoteTable>(*table);
    qualified->schema_name = found.empty() ? "public" : found[0][0];
    return qualified;
}

void statistics(remote::Endpoint endpoint, const Vec<const catalog::RemoteTable*>& tables, StatisticsSink sink,
                void* argument) {
    const CatalogReader* reader = reader_for(endpoint);
    if (reader == nullptr)
        return postgres::statistics(
            endpoint, tables.map([&](const auto* table) { return with_postgres_schema(endpoint, table); }), sink,
            argument);
    for (int position = 0; position < tables.size(); ++position)
        sink(position, reader->statistics(endpoint, *tables[position]), argument);
}

Sample sample(remote::Endpoint endpoint, const SampleRequest& request) {
    const CatalogReader* reader = reader_for(endpoint);
    const catalog::RemoteTable& table = *request.table;
    if (reader == nullptr) {
        SampleRequest qualified = request;
        qualified.table = with_postgres_schema(endpoint, &table);
        return postgres::sample(endpoint, qualified);
    }
    const Vec<AttrNumber> columns = request.columns.map([](const catalog::Column& column) { return column.number; });
    Sample sample{scan_statement(endpoint, table.relid, columns), -1};
    if (sample.statement.is_verbatim || same_text(request.method, "off") || reader->random == nullptr)
        return sample;
    double rows = request.statistics.rows;
    if (rows < 0)
        rows = strtod(
            remote::ask(endpoint,
                        concat("SELECT COUNT(*) FROM (", scan_statement(endpoint, table.relid, {}).sql.text(), ") t"),
                        1)[0][0],
            nullptr);
    if (rows > request.wanted_rows) {
        sample.statement.add_condition(psprintf("%s < %.12f", reader->random, request.wanted_rows / rows));
        sample.source_rows = rows;
    }
    sample.statement.expected_rows = Min(rows, request.wanted_rows);
    return sample;
}

TargetFacts describe_target(remote::Endpoint endpoint, Oid /*relid*/) {
    return {.takes_loads = !remote::dialect_of(endpoint).is_postgres};
}

bool has_type(const SourceColumn* column, std::initializer_list<Text> beginnings) {
    return column != nullptr && column->type.hub_type != nullptr && Names(beginnings).any([&](Text beginning) {
        return strncmp(column->type.hub_type, beginning, strlen(beginning)) == 0;
    });
}

} // namespace

constinit const SourceCatalog source{
    .describe = describe,
    .statistics = statistics,
    .sample = sample,
    .fact_query = fact_query,
    .with_primary_key = with_primary_key,
    .describe_target = describe_target,
};

SourceTable* table_named(Vec<SourceTable>& tables, Text name) {
    for (SourceTable& table : tables)
        if (same_text(table.name, name))
            return &table;
    return nullptr;
}

SourceTable& last_table(Vec<SourceTable>& tables, Text schema, Text name) {
    if (tables.empty() || !same_text(tables.back().name, name))
        tables.push({.schema = schema, .name = name});
    return tables.back();
}

const SourceColumn* column_named(const SourceTable& table, Text name) {
    for (const SourceColumn& column : table.columns)
        if (name != nullptr && pg_strcasecmp(column.name, name) == 0)
            return &column;
    return nullptr;
}

bool may_hold_zero_date(Text hub_type) {
    return has_name({"date", "timestamp", "timestamptz"}, hub_type);
}

// Two doubles may round to one real.
bool keeps_difference(const SourceColumn* column) {
    return column != nullptr && !has_type(column, {"real"});
}

// A source may find 'ab' equal to 'AB' and to 'ab '.
bool keeps_equality(const SourceColumn* column) {
    return has_type(column, {"smallint", "integer", "bigint", "numeric", "date", "timestamp", "uuid", "bytea"});
}

} // namespace braid::schema::odbc
