#include "sources/postgres/changes/moment.h"

#include <charconv>

#include "sources/postgres/settings.h"

namespace braid::libpq {
namespace {

// A failover, a restore and a promotion each start another postmaster. Its start time tells them all, also a copy of
// the data directory that was put back, which has the same timeline and system identifier.
constexpr const char* position_outputs = R"(
SELECT concat_ws(' ', txid_current_snapshot(),
  hashtextextended(concat_ws(' ', current_user, current_database(),
                             (extract(epoch FROM pg_postmaster_start_time()) * 1000)::int8), 0),
  pg_current_wal_insert_lsn() - '0/0', current_setting('wal_block_size'),
  pg_size_bytes(current_setting('wal_segment_size')))";

// A catalog row's xmin also tells of a change that was taken back, such as a partition that was detached for a while.
// That of pg_class is left out, as every GRANT changes it; pg_depend's tells of a stay in another schema. A key that
// was dropped for a while, during which rows may have shared it, has another index.
constexpr const char* shape_outputs = R"(,
  string_agg(hashtextextended(concat_ws(' ',
    c.oid, has_schema_privilege(c.relnamespace, 'USAGE'), row_security_active(c.oid),
    (SELECT string_agg(concat_ws(' ', attnum, xmin, has_column_privilege(attrelid, attnum, 'SELECT')), ' '
                       ORDER BY attnum)
     FROM pg_attribute WHERE attrelid = c.oid AND attname = ANY (t.columns)),
    (WITH RECURSIVE types(oid, version) AS (
         SELECT atttypid, '' FROM pg_attribute WHERE attrelid = c.oid AND attname = ANY (t.columns) AND atttypid > 16383
       UNION SELECT part.* FROM types, LATERAL (
           SELECT greatest(typelem, typbasetype), '' FROM pg_type WHERE oid = types.oid
         UNION ALL SELECT rngsubtype, '' FROM pg_range r
           WHERE types.oid IN (rngtypid, (to_jsonb(r) ->> 'rngmultitypid')::oid)
         UNION ALL SELECT 0, concat_ws(' ', oid, xmin) FROM pg_enum WHERE enumtypid = types.oid
         UNION ALL SELECT atttypid, concat_ws(' ', attnum, xmin) FROM pg_attribute
           WHERE attrelid = (SELECT typrelid FROM pg_type WHERE oid = types.oid)) part)
     SELECT sum(hashtext(version)) FROM types),
    (WITH RECURSIVE family(oid, link) AS (
         SELECT c.oid, '' UNION SELECT inhrelid, xmin::text FROM family, pg_inherits WHERE inhparent = family.oid)
     SELECT sum(hashtext(concat_ws(' ', oid, link,
       (SELECT concat_ws(' ', relfilenode, relpersistence, relreplident, relnamespace) FROM pg_class
        WHERE oid = family.oid),
       (SELECT max(xmin::text) FROM pg_depend
        WHERE classid = 'pg_class'::regclass AND objid = family.oid AND refclassid = 'pg_namespace'::regclass),
       (SELECT sum(hashtext(concat_ws(' ', indexrelid, indkey, indisreplident, indimmediate, indisvalid))) FROM pg_index
        WHERE indrelid = family.oid AND (indisprimary OR indisreplident)),
       (SELECT sum(hashtext(concat_ws(' ', r.oid, p.xmin))) FROM pg_publication_rel r, pg_publication p
        WHERE prrelid = family.oid AND p.oid = prpubid AND (pubname = follower OR pubname !~ followers)))))
     FROM family),
    others), 0)::text, ' ' ORDER BY t.position))
FROM ()";

// A publication that others have made may hold a table through its schema or its parent. Such a membership is recorded
// in pg_depend, whatever the version.
constexpr const char* query_end = R"() t(position, schema, name, columns)
  LEFT JOIN LATERAL (
    SELECT oid, relnamespace, relispartition FROM pg_class
    WHERE relname = t.name AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = t.schema) LIMIT 1) c ON true,
  LATERAL (
    SELECT sum(hashtext(concat_ws(' ', p.oid, p.xmin, members)))
    FROM pg_publication p, LATERAL (
      SELECT sum(objid::int8) FROM pg_depend WHERE refclassid = 'pg_publication'::regclass AND refobjid = p.oid
        AND (classid <> 'pg_publication_rel'::regclass OR c.relispartition)) memberships(members)
    WHERE pubname !~ followers AND (puballtables OR members > 0)) publications(others))";

std::string name_literal(const std::string& name) {
    return literal(name) + "::name";
}

[[noreturn]] void reject_answer() {
    throw pg::Error(ERRCODE_PROTOCOL_VIOLATION, "source gave a malformed account of its log");
}

// Also takes the separator that follows.
template <typename Number> Number take_number(std::string_view& text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc())
        reject_answer();
    text.remove_prefix(std::min<size_t>(end - text.begin() + 1, text.size()));
    return number;
}

changes::Visibility read_snapshot(std::string_view text) {
    changes::Visibility visibility;
    visibility.first_open = take_number<uint64>(text);
    visibility.first_unseen = take_number<uint64>(text);
    while (!text.empty())
        visibility.open.push_back(take_number<uint64>(text));
    return visibility;
}

// After a record that fills its page, the insert position lies past the next page's header, where no record ends.
// A header takes 24 bytes, and 40 on the first page of a segment; a record takes at least 24.
changes::Position end_of_last_record(changes::Position insert, uint64 page_bytes, uint64 segment_bytes) {
    if (page_bytes == 0 || segment_bytes == 0)
        reject_answer();
    const uint64 header_bytes = insert % segment_bytes < page_bytes ? 40 : 24;
    return insert % page_bytes <= header_bytes ? insert - insert % page_bytes : insert;
}

} // namespace

std::string moment_query(const std::string& follower, const std::vector<changes::Table>& tables) {
    std::string sql = std::string(position_outputs) + shape_outputs;
    sql +=
        "SELECT " + name_literal(follower) + ", " + follower_pattern + "::text) names(follower, followers), (VALUES ";
    for (size_t position = 0; position < tables.size(); ++position) {
        const changes::Table& table = tables[position];
        sql += (position == 0 ? "(" : ", (") + std::to_string(position);
        sql += ", " + name_literal(table.schema) + ", " + name_literal(table.name) + ", ARRAY[''";
        for (const changes::Column& column : table.columns)
            sql += ", " + literal(column.name);
        sql += "]::name[])";
    }
    return sql + query_end;
}

std::string brief_moment_query() {
    return std::string(position_outputs) + ')';
}

changes::Moment read_moment(std::string_view answer) {
    const std::string_view snapshot = answer.substr(0, answer.find(' '));
    answer.remove_prefix(std::min(snapshot.size() + 1, answer.size()));
    const auto server = static_cast<uint64>(take_number<int64>(answer));
    changes::Moment moment{read_snapshot(snapshot), server ^ std::hash<std::string_view>()(snapshot)};
    const auto insert = take_number<uint64>(answer);
    const auto page_bytes = take_number<uint64>(answer);
    const auto segment_bytes = take_number<uint64>(answer);
    moment.position = end_of_last_record(insert, page_bytes, segment_bytes);
    while (!answer.empty())
        moment.shapes.push_back(server ^ take_number<int64>(answer));
    return moment;
}

} // namespace braid::libpq
