#include "sources/postgres/catalog/facts.h"

#include "pg/arrays.h"
#include "sources/postgres/catalog/constraints.h"

namespace braid::schema::postgres {
namespace {

using catalog::Fact;
using catalog::FactKind;

// Each of these yields rows like those of constraints.h.
constexpr Text bounds_sql = R"(
    SELECT c.oid, 'check', '%s', pg_get_partition_constraintdef(c.oid), NULL, 0, NULL FROM chosen c WHERE %s)";

constexpr Text not_null_sql = R"(
    SELECT c.oid, 'not null', a.attname, NULL, NULL, 0, NULL FROM chosen c JOIN pg_attribute a ON a.attrelid = c.oid
    WHERE a.attname IN (%s) AND %s)";

constexpr Text strings_sql = R"(
    SELECT c.oid, 'string', a.attname, NULL, NULL, 0, NULL FROM chosen c JOIN pg_attribute a ON a.attrelid = c.oid
    WHERE a.atttypid IN ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype))";

constexpr Text labels_sql = R"(
    SELECT c.oid, 'labels', a.attname, ARRAY(
        SELECT enumlabel FROM pg_enum WHERE enumtypid = ANY (ARRAY(
            WITH RECURSIVE within (type) AS (
                SELECT a.atttypid UNION ALL
                SELECT (SELECT CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END FROM pg_type WHERE oid = type)
                FROM within WHERE type <> 0)
            TABLE within))
        ORDER BY enumsortorder)::text, NULL, 0, NULL
    FROM chosen c JOIN pg_attribute a ON a.attrelid = c.oid WHERE a.attname IN (%s))";

// Gives the union's columns their types.
constexpr Text no_rows_sql =
    "SELECT 0::oid, NULL::text, NULL::name, NULL::text, NULL::int2[], 0::oid, NULL::int2[] WHERE false";

constexpr Text tables_sql = R"(
    WITH chosen AS NOT MATERIALIZED (
        SELECT c.oid, c.relkind, c.relispartition, %s AS has_heirs FROM pg_class c WHERE c.oid = ANY (%s)),
    loose AS NOT MATERIALIZED (
        SELECT attrelid, attnum FROM pg_attribute
        WHERE attcollation NOT IN (0, 100) AND (SELECT NOT collisdeterministic FROM pg_collation WHERE oid = attcollation)))";

Text name_of(const catalog::RemoteTable* table) {
    return quote_qualified_identifier(table->schema_name, table->table_name);
}

Text oids_of(const Vec<const catalog::RemoteTable*>& tables) {
    const auto as_oid = [](const catalog::RemoteTable* table) {
        return concat(quote_literal_cstr(name_of(table)), "::regclass");
    };
    return concat("ARRAY[", join_text(tables.map(as_oid), ", "), "]::oid[]");
}

Text column_list(const Inquiry& inquiry, const Vec<const Fact*>& facts) {
    const auto as_literal = [&](const Fact* fact) -> Text {
        return quote_literal_cstr(inquiry.remote_names(fact->relid, fact->columns)[0]);
    };
    return join_text(facts.map(as_literal), ", ");
}

Text arms_for(const Inquiry& inquiry) {
    Vec<Text> arms{no_rows_sql};
    if (const Vec<const Fact*> facts = inquiry.facts_of(FactKind::not_null); !facts.empty())
        arms.push(psprintf(not_null_sql, column_list(inquiry, facts), is_not_null_sql));
    if (const Vec<const Fact*> facts = inquiry.facts_of(FactKind::labels); !facts.empty())
        arms.push(psprintf(labels_sql, column_list(inquiry, facts)));
    if (!inquiry.facts_of(FactKind::unique).empty())
        arms.append(Vec<Text>{keys_sql, strings_sql});
    if (!inquiry.facts_of(FactKind::reference).empty())
        arms.push(foreign_keys_sql);
    const auto is_bound = [](const Fact* fact) { return same_text(fact->name, bounds_name); };
    const Vec<const Fact*> checks = inquiry.facts_of(FactKind::check);
    if (checks.any(is_bound))
        arms.push(psprintf(bounds_sql, bounds_name, has_bounds_sql));
    if (!checks.all(is_bound))
        arms.push(checks_sql);
    return join_text(arms, " UNION ALL ");
}

// Naming a table waits for a migration that has locked it, and keeps the next one out until the fragment has run.
Text locks_for(const Inquiry& inquiry) {
    const auto as_test = [](const catalog::RemoteTable* table) {
        return concat("EXISTS (SELECT FROM ONLY ", name_of(table), ")");
    };
    return concat("true OR ", join_text(inquiry.tables.map(as_test), " OR "));
}

void read_rows(const Vec<pg::TextRow>& rows, Vec<SourceTable>& tables) {
    enum { positions, kind, name, labels };
    for (const pg::TextRow& texts : rows) {
        const pg::TextRow row = texts.map([](Text field) { return *field == '\0' ? nullptr : field; });
        for (Text position : pg::texts_in(row[positions])) {
            SourceTable& table = tables[pg_strtoint32(position) - 1];
            if (same_text(row[kind], "not null"))
                table.columns.push({.name = row[name], .not_null = true});
            else if (same_text(row[kind], "string"))
                table.columns.push({row[name], {.hub_type = "text"}});
            else if (same_text(row[kind], "labels"))
                table.columns.push(
                    {row[name], {.enumeration = make<SourceEnum>(nullptr, nullptr, pg::texts_in(row[labels]))}});
            else
                add_constraint(table, row);
        }
    }
}

} // namespace

FactQuery fact_query(remote::Endpoint /*endpoint*/, const Inquiry& inquiry) {
    const Text oids = oids_of(inquiry.tables);
    const Text positions = concat("array_positions(", oids, ", owner)");
    const Text sql = concat(psprintf(tables_sql, has_heirs_sql, oids), constraints_sql(positions, arms_for(inquiry)),
                            " WHERE ", locks_for(inquiry));
    return {sql, constraint_width, read_rows};
}

} // namespace braid::schema::postgres
