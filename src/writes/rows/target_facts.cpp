#include "writes/rows/target_facts.h"

#include "catalog/source_kind.h"
#include "catalog/tables.h"
#include "dialects/write_habits.h"
#include "pg/arrays.h"
#include "remote/traits.h"
#include "sources/ask.h"

namespace braid::writes {
namespace {

// COPY refuses views and row security, and passes rules by.
constexpr Text question = R"(
SELECT c.relkind IN ('r', 'p'), c.relkind IN ('r', 'p') AND NOT c.relhasrules AND NOT row_security_active(c.oid),
       ARRAY(SELECT a.attname::text FROM pg_attribute a WHERE a.attrelid = c.oid AND to_jsonb(a) ->> 'attgenerated' <> ''),
       ARRAY(SELECT a.attname::text FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attidentity = 'a')
FROM pg_class c WHERE c.oid = $1::regclass)";

Vec<AttrNumber> columns_named(Oid relid, Datum names) {
    const Vec<Text> wanted = pg::texts_in(names);
    const Vec<Text>& columns = catalog::remote_table(relid)->column_names;
    Vec<AttrNumber> numbers;
    for (int index = 0; index < columns.size(); ++index)
        if (wanted.any([&](Text name) { return same_text(name, columns[index]); }))
            numbers.push(static_cast<AttrNumber>(index + 1));
    return numbers;
}

} // namespace

TargetFacts ask_about_target(remote::Endpoint endpoint, Oid relid) {
    if (!catalog::kind_of(endpoint.server).has_hub_catalogs)
        return {.takes_loads = !remote::dialect_of(endpoint).is_postgres};
    const remote::Row answer = remote::fetch_all(
        endpoint, {.sql = question,
                   .parameters = {{TEXTOID, CStringGetTextDatum(load_target({CMD_INSERT, relid}).table)}},
                   .columns = {{BOOLOID, -1}, {BOOLOID, -1}, {TEXTARRAYOID, -1}, {TEXTARRAYOID, -1}},
                   .is_alone = true})[0];
    return {DatumGetBool(answer.values[0]), DatumGetBool(answer.values[1]), columns_named(relid, answer.values[2]),
            columns_named(relid, answer.values[3])};
}

RowWrite with_source_defaults(remote::Endpoint endpoint, RowWrite write) {
    if (write.recomputed.empty())
        return write;
    const dialects::Dialect& dialect = remote::dialect_of(endpoint);
    const Text defaults_question = dialects::write_habits(dialect).defaults_question;
    if (defaults_question == nullptr)
        return write;
    const catalog::RemoteTable* table = catalog::remote_table(write.relid);
    const Vec<pg::TextRow> defaults = fdw::ask(endpoint, defaults_question, 2, {table->schema_name, table->table_name});
    const Vec<AttrNumber> candidates = write.recomputed;
    write.recomputed = {};
    for (const AttrNumber number : candidates) {
        const Text name = table->column_names[number - 1];
        Text value = "NULL"; // for a column that is gone, which the source will name in its error
        for (const pg::TextRow& column : defaults)
            if (pg_strcasecmp(column[0], name) == 0)
                value = column[1];
        if (value == nullptr)
            continue;
        write.recomputed.push(number);
        write.defaults.push(value);
    }
    // Only generated columns were named, and an UPDATE must set something.
    if (write.columns.empty() && write.recomputed.empty()) {
        write.recomputed.push(write.identity[0]);
        write.defaults.push(dialect.quoted(table->column_names[write.identity[0] - 1]));
    }
    return write;
}

} // namespace braid::writes
