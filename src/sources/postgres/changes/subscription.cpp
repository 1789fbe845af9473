// A slot keeps the source's log until it is read. So it outlasts its connection only where max_slot_wal_keep_size
// bounds that log. Elsewhere it is temporary: the source drops it when the hub is gone or silent, and the hub when it
// lags.

#include "sources/postgres/changes/subscription.h"

#include "pg/text_forms.h"
#include "sources/postgres/changes/followable.h"
#include "sources/postgres/changes/key_guard.h"
#include "sources/postgres/changes/moment.h"
#include "sources/postgres/changes/pgoutput.h"
#include "sources/postgres/settings.h"

extern "C" {
#include <utils/timestamp.h>
}

namespace braid::libpq {
namespace {

using changes::Part;
using changes::Position;
using Row = Dialogue::Row;

// The lock timeout outlasts deadlock_timeout, after which an autovacuum makes way.
constexpr const char* control_setup = R"(
SET search_path = pg_catalog; SET standard_conforming_strings = on; SET jit = off; SET lock_timeout = '3s';
SET synchronous_commit = local; SET default_transaction_read_only = off;
SET default_transaction_isolation = 'read committed'; SET plan_cache_mode = force_generic_plan)";

// Values are printed under these settings. Making a slot waits for the open transactions as for locks.
constexpr const char* stream_setup = R"(
SET search_path = pg_catalog; SET datestyle = 'ISO, YMD'; SET intervalstyle = postgres; SET extra_float_digits = 3;
SET timezone = 'UTC'; SET bytea_output = hex; SET statement_timeout = 0; SET lock_timeout = '10min';
SET wal_sender_timeout = '5min')";

constexpr const char* is_log_bounded = "coalesce(current_setting('max_slot_wal_keep_size', true), '-1') <> '-1'";

// Four times what the source is set up to hold anyway.
constexpr const char* most_log_kept = "4 * pg_size_bytes(current_setting('max_wal_size'))";

// With whether somebody has given it a row filter or a column list.
constexpr const char* members_sql = R"(
SELECT c.oid, c.oid::regclass, coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') <> '')";

// The lock is released only once the transaction is visible. A prepared one is listed under another id than before.
constexpr const char* writers_sql = R"(
SELECT DISTINCT coalesce(own.transactionid::text, l.virtualtransaction)
FROM pg_locks l LEFT JOIN pg_locks own
  ON own.virtualtransaction = l.virtualtransaction AND own.locktype = 'transactionid' AND own.mode = 'ExclusiveLock'
WHERE l.locktype = 'relation' AND l.relation = ANY ($1) AND l.granted
  AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND l.mode NOT IN ('AccessShareLock', 'RowShareLock', 'ShareUpdateExclusiveLock') AND own.transactionid IS NOT NULL)";

std::string position_text(Position position) {
    char text[24];
    snprintf(text, sizeof text, "%X/%X", static_cast<uint32>(position >> 32), static_cast<uint32>(position));
    return text;
}

std::string in_quotes(std::string_view text, char quote) {
    std::string quoted(1, quote);
    for (const char character : text)
        quoted.append(character == quote ? 2 : 1, character);
    return quoted + quote;
}

std::string settings_of_stream() {
    std::string sql = stream_setup;
    const Vec<pg::Setting> notations = pg::call([] { return pg::notations_for({MONEYOID}); });
    // A source may lack the hub's locale, which then matters only to a table with money in it.
    for (const pg::Setting& setting : notations)
        sql += "; DO $do$ BEGIN PERFORM set_config(" + literal(setting.name) + ", " + literal(setting.value) +
               ", false); EXCEPTION WHEN invalid_parameter_value THEN END $do$";
    return sql;
}

std::string publication_removal(const std::string& follower) {
    return "DROP PUBLICATION IF EXISTS " + follower + "; " + guard_removal(follower);
}

class Subscription final : public changes::Source {
public:
    Subscription(const remote::Login& login, Oid user, std::string follower)
        : name_(std::move(follower)), control_(login, user, {}, ""),
          stream_(login, user, {{"replication", "database"}}, settings_of_stream()) {}

    void require_stream() override {
        set_up_control();
        require_decoding(control_, name_);
        try {
            stream_.get();
        } catch (const pg::Error& error) {
            if (error.detail.find(":  42501: ") == std::string::npos)
                throw;
            throw pg::Error(ERRCODE_INSUFFICIENT_PRIVILEGE, "cannot follow server \"" + control_.server_name() + '"',
                            "The login may not use replication.",
                            "Run at the source: ALTER ROLE " + control_.run("SELECT quote_ident(session_user)")[0][0] +
                                " REPLICATION");
        }
    }

    changes::Description describe(const changes::Table& table) override {
        return describe_table(control_, name_, table);
    }

    changes::Moment look(const std::vector<changes::Table>& tables) override {
        return read_moment(control_.ask(moment_query(name_, tables))[0][0]);
    }

    bool publish(const std::vector<Part>& parts) override {
        std::map<std::string, std::string> missing;
        for (const Part& part : parts)
            if (part.channel == name_)
                missing[std::to_string(part.id)] = part.name;
        if (!missing.empty())
            create_publication();
        std::vector<std::string> changes;
        if (!missing.empty() && is_publication_narrowed())
            changes.push_back("ALTER PUBLICATION " + name_ + " SET" + publication_options());
        for (const Row& member : control_.ask(members_sql + members_of("$1"), {name_}))
            if (member[2] == "t" || missing.erase(member[0]) == 0)
                changes.push_back(change_of_member("DROP", member[1]));
        // A migration may have dropped the key since the table was described.
        for (const auto& [id, name] : missing)
            changes.push_back(change_of_member("ADD", name) + "; " + check_of_members(name_));
        for (const std::string& change : changes)
            control_.run(change);
        return !changes.empty();
    }

    std::set<std::string> writers_of(const std::vector<Part>& parts) override {
        std::string ids = "{0";
        for (const Part& part : parts)
            ids += ',' + std::to_string(part.id);
        std::set<std::string> writers;
        for (const Row& row : control_.ask(writers_sql, {ids + '}'}))
            writers.insert(row[0]);
        return writers;
    }

    // Before the minor releases of May 2025, decoding such a transaction left the stream believing that the table is
    // not published. A change to any publication makes it look again.
    void settle_publication() override {
        if (channels_.contains(name_))
            control_.run("CREATE PUBLICATION " + name_ + "_0; DROP PUBLICATION " + name_ + "_0");
    }

    Position subscribe(const std::set<std::string>& channels, std::optional<Position> stored,
                       const std::function<void()>& meanwhile) override {
        channels_ = channels;
        if (!stored || !can_continue(*stored)) {
            drop_slot();
            stored = create_slot(meanwhile);
        }
        std::string names;
        for (const std::string& channel : channels)
            names += (names.empty() ? "" : ",") + in_quotes(channel, '"');
        is_slot_spoiled_ = true; // unless the stream starts
        stream_.run("START_REPLICATION SLOT " + name_ + " LOGICAL " + position_text(*stored) +
                    " (proto_version '1', publication_names " + in_quotes(names, '\'') + ')');
        is_slot_spoiled_ = false;
        return *stored;
    }

    const changes::Message* receive() override {
        char* data = nullptr;
        int size = PQgetCopyData(stream_.get(), &data, 1);
        if (size == 0)
            size = PQconsumeInput(stream_.get()) != 0 ? PQgetCopyData(stream_.get(), &data, 1) : -1;
        frame_.reset(data);
        if (size == 0)
            return nullptr;
        if (size < 0)
            throw_ending();
        if (!decode_frame({data, static_cast<size_t>(size)}, message_)) {
            is_slot_spoiled_ = true;
            throw pg::Error(ERRCODE_PROTOCOL_VIOLATION,
                            "server \"" + control_.server_name() + "\" sent a malformed change");
        }
        return &message_;
    }

    void await_stream(remote::Clock::duration at_most) override { stream_.await_input(at_most); }

    void confirm(Position position) override {
        const std::string frame = status_frame(position, GetCurrentTimestamp());
        if (PQputCopyData(stream_.get(), frame.data(), static_cast<int>(frame.size())) < 0)
            throw_ending();
        stream_.send_pending();
    }

    // A commit writes the log out only if its transaction has logged something. An empty message is the least.
    void hasten(Position position) override {
        control_.ask("SELECT pg_logical_emit_message(true, 'braid', '') WHERE pg_current_wal_flush_lsn() < $1",
                     {position_text(position)});
    }

    void protect() override {
        enum { is_endless, is_far_behind, harmful_table, takes_any_standby };
        if (!is_control_set_up_ || !control_.is_open())
            return;
        static const std::string sql =
            std::string("SELECT NOT temporary AND NOT bounded, NOT bounded AND pg_current_wal_lsn() - restart_lsn > ") +
            most_log_kept + ", (" + harmful_member_of("$1") +
            "), current_setting('synchronous_standby_names') ~ '[*]' FROM (SELECT " + is_log_bounded +
            ") log(bounded) LEFT JOIN pg_replication_slots ON slot_name = $1";
        Row row = control_.ask(sql, {name_})[0];
        for (; !row[harmful_table].empty(); row = control_.ask(sql, {name_})[0])
            control_.run(change_of_member("DROP", row[harmful_table]));
        // Commits would wait for the hub, which waits until they are visible.
        if (row[takes_any_standby] == "t" && stream_.is_open())
            require_decoding(control_, name_);
        if (stream_.is_open())
            require_partitions_by_name();
        if (row[is_endless] != "t" && row[is_far_behind] != "t")
            return;
        stream_.close();
        drop_slot();
        throw pg::Error(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED,
                        "gave up the replication slot on server \"" + control_.server_name() + '"',
                        "The source might have had to keep too much of its log.",
                        "Set max_slot_wal_keep_size there to the amount that it can spare.");
    }

    void leave() override {
        disconnect();
        set_up_control();
        drop_slot();
        control_.run(publication_removal(name_));
    }

    void disconnect() override {
        stream_.close();
        control_.close();
        is_control_set_up_ = false;
    }

private:
    void set_up_control() {
        require_primary(control_); // first, as a pooler would pass the settings on to others
        control_.run(control_setup);
        is_control_set_up_ = true;
    }

    // An error of the decoding would come again at the same place.
    [[noreturn]] void throw_ending() {
        try {
            stream_.throw_ending();
        } catch (const pg::Error& error) {
            is_slot_spoiled_ = error.sqlstate != ERRCODE_CONNECTION_FAILURE;
            throw;
        }
    }

    // One publication that names partitions as their root hides them from the whole stream, even if no table needs it
    // any more.
    void require_partitions_by_name() {
        constexpr const char* sql = "SELECT pubname FROM pg_publication p WHERE to_jsonb(p) ->> 'pubviaroot' = 'true'";
        for (const Row& row : control_.ask(sql)) {
            if (row[0] == name_ || !channels_.contains(row[0]))
                continue;
            is_slot_spoiled_ = true;
            channels_.clear();
            throw pg::Error(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "publication \"" + row[0] + "\" has come to publish partitions as their root");
        }
    }

    bool may_make_guard() { return control_.ask("SELECT current_setting('is_superuser')")[0][0] == "on"; }

    // By itself it would hold the publication while it waits for the table, and so hold up the guard in a migration.
    std::string change_of_member(const char* verb, const std::string& table) {
        const std::string lock = "LOCK TABLE ONLY " + table + " IN SHARE UPDATE EXCLUSIVE MODE; ";
        return (may_make_guard() ? lock : "") + "ALTER PUBLICATION " + name_ + ' ' + verb + " TABLE ONLY " + table;
    }

    void create_publication() {
        if (!control_.ask("SELECT FROM pg_publication WHERE pubname = $1", {name_}).empty())
            return;
        is_slot_spoiled_ = true; // a slot can use only a publication that is older than itself
        std::string sql = "CREATE PUBLICATION " + name_ + " WITH" + publication_options();
        if (may_make_guard())
            sql += "; " + guard_creation(name_);
        control_.run(sql);
    }

    std::string publication_options() {
        return std::string(" (publish = 'insert, update, delete, truncate'") +
               (can_publish_generated(control_) ? ", publish_generated_columns = stored)" : ")");
    }

    // By somebody else, or by an upgrade to a version that can publish more.
    bool is_publication_narrowed() {
        return !control_
                    .ask("SELECT FROM pg_publication p WHERE pubname = $1 AND NOT (pubinsert AND pubupdate AND "
                         "pubdelete AND pubtruncate AND coalesce(to_jsonb(p) ->> 'pubgencols', 's') = 's')",
                         {name_})
                    .empty();
    }

    bool can_continue(Position stored) {
        static const std::string sql =
            std::string("SELECT active FROM pg_replication_slots s WHERE slot_name = $1 AND NOT temporary AND ") +
            is_log_bounded + " AND restart_lsn IS NOT NULL AND to_jsonb(s) ->> 'wal_status' <> 'lost' " +
            "AND $2 BETWEEN confirmed_flush_lsn AND pg_current_wal_flush_lsn()";
        const std::vector<Row> slots = control_.ask(sql, {name_, position_text(stored)});
        if (!slots.empty() && slots[0][0] == "t")
            throw_slot_in_use();
        return !slots.empty() && !is_slot_spoiled_;
    }

    [[noreturn]] void throw_slot_in_use() const {
        throw pg::Error(ERRCODE_OBJECT_IN_USE,
                        "replication slot " + name_ + " on server \"" + control_.server_name() + "\" is in use",
                        "An earlier connection has yet to end, or a copy of this hub uses it.");
    }

    // A connection that has just been closed takes a moment to let go.
    void drop_slot() {
        constexpr int most_tries = 100;
        for (int tries = 0; tries < most_tries; ++tries) {
            const std::vector<Row> slots = control_.ask(
                "SELECT CASE WHEN active OR temporary THEN pg_sleep(0.01) "
                "ELSE pg_drop_replication_slot(slot_name) END FROM pg_replication_slots WHERE slot_name = $1",
                {name_});
            if (slots.empty())
                return;
        }
        throw_slot_in_use();
    }

    Position create_slot(const std::function<void()>& meanwhile) {
        const bool is_durable = control_.ask(std::string("SELECT ") + is_log_bounded)[0][0] == "t";
        const std::vector<Row> made =
            stream_.run("CREATE_REPLICATION_SLOT " + name_ + (is_durable ? "" : " TEMPORARY") +
                            " LOGICAL pgoutput NOEXPORT_SNAPSHOT",
                        meanwhile);
        return std::stoull(control_.ask("SELECT $1::pg_lsn - '0/0'", {made.at(0).at(1)})[0][0]);
    }

    std::string name_;
    Dialogue control_;
    Dialogue stream_;
    std::set<std::string> channels_;
    bool is_control_set_up_ = false;
    bool is_slot_spoiled_ = false;
    std::unique_ptr<char, decltype(&PQfreemem)> frame_{nullptr, PQfreemem};
    changes::Message message_;
};

std::unique_ptr<changes::Source> open(const remote::Login& login, Oid user, const std::string& follower) {
    return std::make_unique<Subscription>(login, user, follower);
}

std::string removal(const std::string& follower) {
    return "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = '" + follower +
           "'; " + publication_removal(follower);
}

} // namespace

constinit const changes::Protocol logical_replication{open, moment_query, brief_moment_query, read_moment, removal};

} // namespace braid::libpq
