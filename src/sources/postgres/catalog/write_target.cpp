// What a write must know of a table of a PostgreSQL source.

#include "pg/arrays.h"
#include "sources/postgres/catalog/catalog.h"
#include "writer/writes.h"

namespace braid::fdw::postgres {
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

TargetFacts describe_target(remote::Endpoint endpoint, Oid relid) {
    const remote::Row answer = remote::fetch_all(
        endpoint, {.sql = question,
                   .parameters = {{TEXTOID, CStringGetTextDatum(load_target({CMD_INSERT, relid}).table)}},
                   .columns = {{BOOLOID, -1}, {BOOLOID, -1}, {TEXTARRAYOID, -1}, {TEXTARRAYOID, -1}},
                   .is_alone = true})[0];
    return {DatumGetBool(answer.values[0]), DatumGetBool(answer.values[1]), columns_named(relid, answer.values[2]),
            columns_named(relid, answer.values[3])};
}

} // namespace braid::fdw::postgres
