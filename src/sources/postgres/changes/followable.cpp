#include "sources/postgres/changes/followable.h"

#include "pg/types.h"
#include "sources/postgres/changes/moment.h"
#include "sources/postgres/settings.h"
#include "sources/postgres/table_check.h"

extern "C" {
#include <access/transam.h>
}

namespace braid::libpq {
namespace {

using Row = Dialogue::Row;

constexpr const char* server_sql = R"(
SELECT current_setting('wal_level'), current_setting('synchronous_standby_names') ~ '[*]',
  current_setting('max_replication_slots')::int > (SELECT count(*) FROM pg_replication_slots WHERE slot_name <> $1))";

constexpr const char* table_sql = R"(
SELECT c.oid, format('%I.%I', $1::name, $2::name), relkind, row_security_active(c.oid),
  has_schema_privilege(n.oid, 'USAGE'), quote_ident(nspname), quote_ident(current_user)
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = $1 AND relname = $2)";

// With the type below any domains.
constexpr const char* columns_sql = R"(
SELECT attname, has_column_privilege(attrelid, attnum, 'SELECT'),
  (WITH RECURSIVE types(oid, depth) AS (
       SELECT atttypid, 0 UNION ALL SELECT typbasetype, depth + 1 FROM types JOIN pg_type USING (oid) WHERE typtype = 'd')
   SELECT oid FROM types ORDER BY depth DESC LIMIT 1)
FROM pg_attribute WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped)";

constexpr const char* identity_index = R"(
pg_index WHERE indrelid = c.oid AND indisvalid AND indimmediate
  AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident ELSE false END)";

// Queries no longer see a partition that is being detached concurrently.
constexpr const char* family_sql = R"(
WITH RECURSIVE family(oid) AS (
    SELECT $1::oid UNION SELECT inhrelid FROM family, pg_inherits i
    WHERE inhparent = family.oid AND to_jsonb(i) ->> 'inhdetachpending' IS DISTINCT FROM 'true')
)";

// Whether the publication `p` has a table with generated columns, which another one that might be read publishes.
std::string lacks_columns_of_another() {
    return std::string(R"(EXISTS (
       SELECT FROM pg_publication other, pg_get_publication_tables(other.pubname::text) shared
       WHERE to_jsonb(other) ->> 'pubgencols' = 's' AND (other.pubname = $3 OR other.pubname !~ )") +
           follower_pattern + R"()
         AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = shared.relid AND attgenerated <> '' AND NOT attisdropped)
         AND shared.relid IN (SELECT relid FROM pg_get_publication_tables(p.pubname::text))))";
}

// A publication of somebody else's serves if it leaves nothing out, and names each partition as itself. One that names
// them as their root would do so for the whole stream, also for those that come through another publication. And the
// stream fails at a change to any table, cached or not, whose columns two of its publications differ about.
std::string parts_sql() {
    return std::string(family_sql) + R"(
SELECT c.oid, format('%I.%I', nspname, relname), relkind, relpersistence, relreplident, )" +
           would_break_writes() + R"(,
  CASE WHEN pg_has_role(relowner, 'USAGE') AND has_database_privilege(current_database(), 'CREATE') THEN $3::name ELSE
  (SELECT pubname FROM pg_publication p, to_jsonb(p) options
   WHERE pubname !~ )" +
           follower_pattern + R"( AND pubinsert AND pubupdate AND pubdelete AND pubtruncate
     AND options ->> 'pubviaroot' IS DISTINCT FROM 'true'
     AND (options ->> 'pubgencols' = 's' OR NOT ($2 OR )" +
           lacks_columns_of_another() + R"())
     AND NOT EXISTS (SELECT FROM pg_publication_rel r, to_jsonb(r) limits WHERE prpubid = p.oid
                     AND (limits ->> 'prattrs' <> '' OR limits ->> 'prqual' <> '' AND (prrelid = c.oid OR c.relispartition)))
     AND EXISTS (SELECT FROM pg_get_publication_tables(pubname::text) WHERE relid = c.oid)
   ORDER BY p.oid LIMIT 1) END
FROM family JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind <> 'p' ORDER BY 1)";
}

std::string generated_sql() {
    return std::string(family_sql) +
           "SELECT DISTINCT attname, attgenerated FROM family JOIN pg_attribute ON attrelid = family.oid "
           "WHERE attgenerated <> '' AND NOT attisdropped";
}

// The columns of an index of the table itself that every part's old rows have. It spans the partitions, but not the
// children of an inheritance.
std::string key_sql() {
    return std::string(family_sql) + R"(, keys AS (
  SELECT i.indexrelid, i.indisprimary,
    ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = $1 AND attnum = ANY (i.indkey[0:i.indnkeyatts - 1])) AS names
  FROM pg_index i JOIN pg_class root ON root.oid = i.indrelid
  WHERE i.indrelid = $1 AND (i.indisprimary OR i.indisreplident) AND i.indisvalid AND i.indimmediate
    AND (root.relkind = 'p' OR (SELECT count(*) FROM family) = 1))
SELECT unnest((SELECT names FROM keys WHERE NOT EXISTS (
  SELECT FROM family JOIN pg_class c USING (oid) WHERE relkind <> 'p' AND relreplident <> 'f' AND NOT names <@ ARRAY(
    SELECT attname FROM pg_attribute, )" +
           identity_index + R"( AND attrelid = c.oid AND attnum = ANY (indkey[0:indnkeyatts - 1])))
  ORDER BY indisprimary DESC LIMIT 1)))";
}

bool is_true(const std::string& value) {
    return value == "t";
}

Oid oid_in(const std::string& value) {
    return static_cast<Oid>(std::stoul(value));
}

[[noreturn]] void refuse_server(const Dialogue& source, std::string detail, std::string hint) {
    throw pg::Error(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE, "cannot follow server \"" + source.server_name() + '"',
                    std::move(detail), std::move(hint));
}

// The stream has what the source's type prints, and a query gets what a cast makes of the value.
bool is_read_alike(Oid declared, Oid remote) {
    if (pg::call([&] { return pg::is_object_name(remote); }))
        return false;
    if (is_interchangeable(declared, remote) || declared >= FirstGenbkiObjectId || remote >= FirstGenbkiObjectId)
        return true;
    return pg::is_integer(remote) && (pg::is_integer(declared) || declared == NUMERICOID);
}

class TableSurvey {
public:
    TableSurvey(Dialogue& source, const std::string& follower, const changes::Table& table)
        : source_(source), follower_(follower), table_(table), name_(table.schema + '.' + table.name) {}

    changes::Description run() {
        check_table();
        check_columns();
        const bool needs_generated = check_generated_columns();
        changes::Description description{.has_whole_old_rows = true};
        for (const Row& part : source_.ask(parts_sql(), {oid_, needs_generated ? "true" : "false", follower_}))
            add_part(part, description);
        require_channels(description);
        for (const Row& column : source_.ask(key_sql(), {oid_}))
            description.key.push_back(column[0]);
        if (description.key.empty() && !description.has_whole_old_rows)
            refuse("No key of it spans all its partitions or children.",
                   "Give the table itself a primary key, or run at the source: ALTER TABLE " + keyed_part_ +
                       " REPLICA IDENTITY FULL");
        return description;
    }

private:
    [[noreturn]] void refuse(std::string detail, std::string hint,
                             int sqlstate = ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE) const {
        throw pg::Error(sqlstate, "cannot follow table " + name_ + " of server \"" + source_.server_name() + '"',
                        std::move(detail), std::move(hint));
    }

    void check_table() {
        enum { oid, name, kind, has_row_security, may_use_schema, schema, role };
        const std::vector<Row> rows = source_.ask(table_sql, {table_.schema, table_.name});
        if (rows.empty())
            refuse("It does not exist.", "Check the foreign table's options, or run braid.sync_schema.",
                   ERRCODE_UNDEFINED_TABLE);
        const Row& row = rows[0];
        oid_ = row[oid];
        name_ = row[name];
        role_ = row[role];
        if (row[kind] != "r" && row[kind] != "p")
            refuse("It is a view or a foreign table, whose changes are not in the source's log.",
                   "Import the tables that it reads, and define the view on the hub.");
        if (is_true(row[has_row_security]))
            refuse("Row security applies to the login, and the source's log ignores it.",
                   "If the login may see every row, run at the source: ALTER ROLE " + role_ + " BYPASSRLS",
                   ERRCODE_INSUFFICIENT_PRIVILEGE);
        if (!is_true(row[may_use_schema]))
            refuse("The login may not use its schema.",
                   "Run at the source: GRANT USAGE ON SCHEMA " + row[schema] + " TO " + role_,
                   ERRCODE_INSUFFICIENT_PRIVILEGE);
    }

    void check_columns() {
        enum { name, may_select, type };
        const std::vector<Row> rows = source_.ask(columns_sql, {oid_});
        for (const changes::Column& column : table_.columns) {
            if (!column.is_needed)
                continue;
            const auto row = std::ranges::find_if(rows, [&](const Row& one) { return one[name] == column.name; });
            if (row == rows.end())
                refuse("It has no column \"" + column.name + "\".", "Run braid.sync_schema.", ERRCODE_UNDEFINED_COLUMN);
            if (!is_true((*row)[may_select]))
                refuse("The login may not read its column \"" + column.name + "\".",
                       "Run at the source: GRANT SELECT ON " + name_ + " TO " + role_, ERRCODE_INSUFFICIENT_PRIVILEGE);
            if (!is_read_alike(column.type, oid_in((*row)[type])))
                refuse("Its column \"" + column.name + "\" has " + remote_type_name(oid_in((*row)[type])) +
                           ", which queries convert.",
                       "Declare the column with the source's type, or cache a view that leaves it out.");
        }
    }

    // Whether any is needed.
    bool check_generated_columns() {
        enum { name, kind };
        bool is_any_needed = false;
        for (const Row& row : source_.ask(generated_sql(), {oid_})) {
            const auto column = std::ranges::find(table_.columns, row[name], &changes::Column::name);
            if (column == table_.columns.end() || !column->is_needed)
                continue;
            if (row[kind] != "s" || !can_publish_generated(source_))
                refuse("The source's log lacks its generated column \"" + row[name] + "\".",
                       "Cache a view that computes the column on the hub, or leaves it out.");
            is_any_needed = true;
        }
        return is_any_needed;
    }

    void add_part(const Row& row, changes::Description& description) {
        enum { oid, name, kind, persistence, identity, would_break, publication };
        if (row[kind] != "r")
            refuse("Its partition " + row[name] + " is a foreign table.", "Follow the other partitions one by one.");
        if (row[persistence] != "p")
            refuse(row[name] + " is not logged.", "Run at the source: ALTER TABLE " + row[name] + " SET LOGGED");
        if (is_true(row[would_break]) && row[identity] == "f")
            refuse(row[name] + " has a virtual generated column and REPLICA IDENTITY FULL.",
                   "Give it a primary key, and run at the source: ALTER TABLE " + row[name] +
                       " REPLICA IDENTITY DEFAULT");
        if (is_true(row[would_break]))
            refuse(row[name] + " has no replica identity, so the source's own updates would fail.",
                   "Give it a primary key, or run at the source: ALTER TABLE " + row[name] + " REPLICA IDENTITY FULL");
        if (row[identity] != "f") {
            description.has_whole_old_rows = false;
            keyed_part_ = row[name];
        }
        description.parts.push_back({oid_in(row[oid]), row[name], row[publication]});
    }

    void require_channels(const changes::Description& description) const {
        const bool lacks_one = std::ranges::count(description.parts, "", &changes::Part::channel) > 0;
        if (lacks_one)
            refuse("The login may not publish it, and no publication that Braid can use has all its changes.",
                   "Have its owner run at the source: CREATE PUBLICATION braid_table_" + oid_ + " FOR TABLE " + name_ +
                       (can_publish_generated(source_) ? " WITH (publish_generated_columns = stored)" : ""),
                   ERRCODE_INSUFFICIENT_PRIVILEGE);
    }

    Dialogue& source_;
    const std::string& follower_;
    const changes::Table& table_;
    std::string name_;
    std::string oid_;
    std::string role_;
    std::string keyed_part_;
};

} // namespace

changes::Description describe_table(Dialogue& source, const std::string& follower, const changes::Table& table) {
    return TableSurvey(source, follower, table).run();
}

std::string would_break_writes() {
    return std::string("CASE c.relreplident WHEN 'f' THEN EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND "
                       "attgenerated = 'v' AND NOT attisdropped) ELSE NOT EXISTS (SELECT FROM ") +
           identity_index + ") END";
}

bool can_publish_generated(Dialogue& source) {
    return PQserverVersion(source.get()) >= 180000;
}

void require_primary(Dialogue& source) {
    enum { process, is_standby };
    const Row row = source.run("SELECT pg_backend_pid(), pg_is_in_recovery()")[0]; // a pooler keeps nothing prepared
    const std::string redirect = " with ALTER SERVER ... OPTIONS (SET host '...', SET port '...').";
    if (row[process] != std::to_string(PQbackendPID(source.get())))
        refuse_server(source, "A connection pooler stands before it.", "Connect to PostgreSQL itself," + redirect);
    if (is_true(row[is_standby]))
        refuse_server(source, "It is a standby.", "Connect to its primary," + redirect);
}

void require_decoding(Dialogue& source, const std::string& follower) {
    enum { wal_level, takes_any_standby, has_free_slot };
    const Row row = source.ask(server_sql, {follower})[0];
    if (row[wal_level] != "logical")
        refuse_server(source, "Its wal_level is " + row[wal_level] + '.',
                      "Run at the source, and then restart it: ALTER SYSTEM SET wal_level = logical");
    if (is_true(row[takes_any_standby]))
        refuse_server(source,
                      "It would take the hub for a synchronous standby, and its commits would wait for the hub.",
                      "Name the real standbys in place of *, with ALTER SYSTEM SET synchronous_standby_names.");
    if (!is_true(row[has_free_slot]))
        refuse_server(source, "All its replication slots are in use.",
                      "Raise the limit with ALTER SYSTEM SET max_replication_slots, and restart the source.");
}

} // namespace braid::libpq
