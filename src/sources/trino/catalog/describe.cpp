// The tables and columns of a Trino catalog. Trino knows no keys.

#include "dialects/literals.h"
#include "dialects/trino.h"
#include "sources/trino/catalog/catalog.h"
#include "sources/trino/scratch.h"

namespace braid::schema::trino {
namespace {

constexpr int microsecond_digits = 6;

// Those that may be an array's elements.
constexpr std::pair<Text, Text> plain_types[] = {
    {"boolean", "boolean"}, {"tinyint", "smallint"}, {"smallint", "smallint"},       {"integer", "integer"},
    {"bigint", "bigint"},   {"real", "real"},        {"double", "double precision"}, {"varchar", "text"},
    {"date", "date"},       {"uuid", "uuid"},        {"ipaddress", "inet"},
};

bool begins(Text text, Text start) {
    return strncmp(text, start, strlen(start)) == 0;
}

Text element_type(Text type) {
    for (const auto& [theirs, ours] : plain_types)
        if (same_text(type, theirs))
            return ours;
    if (begins(type, "decimal("))
        return concat("numeric", strchr(type, '('));
    if (begins(type, "varchar(") || begins(type, "char(")) {
        const long length = strtol(strchr(type, '(') + 1, nullptr, 10);
        return length > 0 && length <= MaxAttrSize ? type : "text";
    }
    if (begins(type, "timestamp(") || begins(type, "time(")) {
        const long digits = strtol(strchr(type, '(') + 1, nullptr, 10);
        return psprintf("%s%s%s", begins(type, "time(") ? "time" : "timestamp",
                        digits < microsecond_digits ? psprintf("(%ld)", digits) : "", strchr(type, ')') + 1);
    }
    return nullptr;
}

// Null for a type that is read as text.
Text hub_type(Text type) {
    if (begins(type, "array("))
        if (const Text element = element_type(pnstrdup(type + strlen("array("), strlen(type) - strlen("array()"))))
            return concat(element, "[]");
    if (same_text(type, "json") || begins(type, "array(") || begins(type, "map(") || begins(type, "row("))
        return "jsonb";
    return same_text(type, "varbinary") ? "bytea" : element_type(type);
}

Text listed(const Names& names) {
    return join_text(names.map([](Text name) {
        return concat("lower(", dialects::literal(dialects::trino, TEXTOID, CStringGetTextDatum(name)), ")");
    }),
                     ", ");
}

Names schemas_in(remote::Endpoint endpoint, const Names& asked) {
    const Names present = remote::ask(endpoint,
                                      "SELECT schema_name FROM information_schema.schemata "
                                      "WHERE schema_name NOT IN ('information_schema', 'pg_catalog') "
                                      "ORDER BY schema_name NOT IN ('default', 'public'), schema_name",
                                      1)
                              .map([](const pg::TextRow& row) { return row[0]; });
    for (Text name : asked)
        if (!present.any([&](Text schema) { return pg_strcasecmp(schema, name) == 0; }))
            ereport(ERROR, errcode(ERRCODE_FDW_SCHEMA_NOT_FOUND),
                    errmsg("schema \"%s\" does not exist in the Trino catalog", name),
                    errhint("Its schemas are: %s.", join_text(present, ", ")));
    return asked.empty() ? present : asked;
}

} // namespace

Vec<SourceTable> describe(remote::Endpoint endpoint, const Selection& selection) {
    enum Field { table, column, type, nullable, comment, width };
    Vec<SourceTable> tables;
    for (Text schema : schemas_in(endpoint, selection.schemas)) {
        const Text sql = psprintf(
            "SELECT table_name, column_name, data_type, is_nullable, comment FROM information_schema.columns "
            "WHERE table_schema = %s AND NOT starts_with(table_name, '%s')%s ORDER BY table_name, ordinal_position",
            listed({schema}), braid::trino::scratch_prefix,
            selection.tables.empty() ? "" : concat(" AND table_name IN (", listed(selection.tables), ")"));
        Text last = nullptr;
        for (const pg::TextRow& row : remote::ask(endpoint, sql, width)) {
            if (!same_text(last, row[table]))
                tables.push({schema, row[table]});
            last = row[table];
            tables.back().columns.push(
                {row[column], {row[type], hub_type(row[type])}, same_text(row[nullable], "NO"), row[comment]});
        }
    }
    return tables;
}

} // namespace braid::schema::trino
