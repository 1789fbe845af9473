// What a write must know of a table of a PostgreSQL source.

#include "pg/arrays.h"
#include "remote/questions.h"
#include "sources/postgres/catalog/catalog.h"
#include "writer/writes.h"

namespace braid::schema::postgres {
namespace {

// COPY refuses views and row security, and passes rules by.
constexpr Text question = R"(
SELECT c.relkind IN ('r', 'p'), c.relkind IN ('r', 'p') AND NOT c.relhasrules AND NOT row_security_active(c.oid),
       ARRAY(SELECT a.attname::text FROM pg_attribute a WHERE a.attrelid = c.oid AND to_jsonb(a) ->> 'attgenerated' <> ''),
       ARRAY(SELECT a.attname::text FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attidentity = 'a')
FROM pg_class c WHERE c.oid = $1::regclass)";

// In tgtype, 1 is FOR EACH ROW, 2 is BEFORE, 8 is DELETE and 16 is UPDATE.
constexpr Text side_effects_question = R"(
WITH RECURSIVE family (relid) AS (
    SELECT $1::regclass::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = relid),
actions AS (
    SELECT confrelid, conrelid FROM pg_constraint
    WHERE contype = 'f' AND CASE $2::text WHEN 'delete' THEN confdeltype ELSE confupdtype END IN ('c', 'n', 'd')),
reached (relid) AS (
    SELECT conrelid FROM actions JOIN family ON confrelid = relid
    UNION SELECT conrelid FROM actions JOIN reached ON confrelid = relid),
triggers AS (
    SELECT tgtype::int FROM pg_trigger JOIN family ON tgrelid = relid
    WHERE tgconstrrelid = 0 AND tgenabled <> 'D' AND tgtype::int & CASE $2::text WHEN 'delete' THEN 8 ELSE 16 END <> 0)
SELECT (relhasrules OR row_security_active(oid) OR EXISTS (SELECT FROM triggers WHERE tgtype & 3 = 3))::text,
       EXISTS (SELECT FROM reached JOIN family USING (relid))::text,
       EXISTS (SELECT FROM triggers WHERE tgtype & 2 = 0)::text
FROM pg_class WHERE oid = $1::regclass)";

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
        endpoint, {.sql = remote::Sql::with_placeholders(question),
                   .parameters = {{TEXTOID, CStringGetTextDatum(load_target({CMD_INSERT, relid}).table)}},
                   .columns = {{BOOLOID, -1}, {BOOLOID, -1}, {TEXTARRAYOID, -1}, {TEXTARRAYOID, -1}},
                   .is_alone = true})[0];
    return {DatumGetBool(answer.values[0]), DatumGetBool(answer.values[1]), columns_named(relid, answer.values[2]),
            columns_named(relid, answer.values[3])};
}

SideEffects describe_side_effects(remote::Endpoint endpoint, Oid relid, CmdType command) {
    const Vec<Text> arguments{load_target({CMD_INSERT, relid}).table, command == CMD_DELETE ? "delete" : "update"};
    const pg::TextRow answer = remote::ask(endpoint, side_effects_question, 3, arguments)[0];
    return {same_text(answer[0], "true"), same_text(answer[1], "true"), same_text(answer[2], "true")};
}

} // namespace braid::schema::postgres
