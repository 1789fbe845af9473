#include "sources/odbc/link.h"

#include "sources/odbc/driver.h"
#include "sources/odbc/fetch.h"
#include "sources/odbc/late_errors.h"
#include "sources/odbc/sql_text.h"
#include "sources/odbc/sqlite/functions.h"
#include "sources/odbc/unreadable.h"

namespace braid::odbc {
namespace {

constexpr size_t most_shown_sql = 2000, most_lookups = 32, longest_lookup = 8000;

bool send(const Handle& statement, const std::string& sql, const TextRow& names = {}) {
    const auto name = [&](size_t index) { return names.at(index).empty() ? nullptr : as_sql(names[index]); };
    SQLHSTMT handle = statement.get();
    if (sql == list_tables)
        return statement.check(SQLTables(handle, nullptr, 0, nullptr, 0, as_sql("%"), SQL_NTS, nullptr, 0));
    if (sql == list_columns)
        return statement.check(
            SQLColumns(handle, nullptr, 0, name(0), SQL_NTS, name(1), SQL_NTS, as_sql("%"), SQL_NTS));
    if (sql == list_primary_key)
        return statement.check(SQLPrimaryKeys(handle, nullptr, 0, name(0), SQL_NTS, name(1), SQL_NTS));
    if (sql == list_indexes)
        return statement.check(
            SQLStatistics(handle, nullptr, 0, name(0), SQL_NTS, name(1), SQL_NTS, SQL_INDEX_ALL, SQL_QUICK));
    return statement.check(SQLExecDirect(handle, as_sql(sql), SQL_NTS));
}

bool send_keys(const Handle& statement, std::vector<int64>& keys) {
    for (size_t index = 0; index < keys.size(); ++index)
        statement.check(SQLBindParameter(statement.get(), index + 1, SQL_PARAM_INPUT, SQL_C_SBIGINT, SQL_BIGINT, 0, 0,
                                         &keys[index], 0, nullptr));
    return statement.check(SQLExecute(statement.get()));
}

[[noreturn]] void refuse_lack_of_result() {
    throw pg::Error(ERRCODE_DATATYPE_MISMATCH, "remote query returns no result");
}

// A trigger's results and counts come before the statement's own, and so may hide an error from a reader who stops.
int64 own_row_count(const Handle& statement, bool has_first_result) {
    int64 count = has_first_result ? row_count(statement) : 0;
    while (statement.check(SQLMoreResults(statement.get())))
        count = row_count(statement);
    return count;
}

} // namespace

Link::~Link() {
    lookups_.clear();
    if (is_open_ && is_in_transaction)
        SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_ROLLBACK);
    if (is_open_)
        SQLDisconnect(connection_.get());
}

pg::Error Link::error_from(const Failure& failure, const std::string& sql) const {
    if (std::optional<pg::Error> unreadable = sqlite::take_error(address_.server_name))
        return *unreadable;
    if (std::optional<pg::Error> unreadable = unreadable_in_overflow(failure.message, address_.server_name))
        return *unreadable;
    pg::Error error(failure.sqlstate(dialect_ != nullptr && dialect_->is_postgres), failure.message);
    // A short password could be any word of the message, and blanking it there would give it away.
    constexpr size_t shortest_hidden = 6;
    for (size_t place = 0; address_.password.size() >= shortest_hidden &&
                           (place = error.message.find(address_.password, place)) != std::string::npos;
         ++place)
        error.message.replace(place, address_.password.size(), "***");
    error.context = "remote SQL on server \"" + address_.server_name + "\": " + sql.substr(0, most_shown_sql);
    return error;
}

// Nothing interrupts SQLite's driver while it waits for a lock, so it waits briefly and is asked again. It gives up at
// once where waiting would be a deadlock.
void Link::while_locked(const std::function<void()>& attempt) const {
    constexpr std::chrono::seconds patience(60);
    const auto start = remote::Clock::now();
    const auto fetched_rows = [&] { return task_ != nullptr ? task_->fetched_rows : 0; };
    const int64 rows_before = fetched_rows();
    for (;;) {
        const auto latest_start = remote::Clock::now();
        try {
            return attempt();
        } catch (const Failure& failure) {
            if (address_.library != Library::sqlite || failure.sqlstate(false) != ERRCODE_LOCK_NOT_AVAILABLE)
                throw;
            const auto now = remote::Clock::now();
            const bool has_waited = now - latest_start >= sqlite_lock_wait / 2;
            if (!has_waited || sqlite::has_outdated_snapshot())
                throw;
            if (fetched_rows() != rows_before) // they would come twice
                throw;
            if (now - start > patience || (task_ != nullptr && task_->is_cancelled))
                throw;
        }
    }
}

void Link::command(const std::string& sql) {
    waiting_ += waiting_.empty() ? sql : "; " + sql;
    if (!dialect_->is_postgres)
        flush();
}

std::string Link::after_waiting(const std::string& sql) {
    return waiting_.empty() ? sql : take_waiting_commands() + "; " + sql;
}

void Link::flush() {
    const std::string sql = take_waiting_commands();
    if (sql.empty())
        return;
    traffic.bytes_sent += std::ssize(sql);
    ++traffic.round_trips;
    while_locked([&] { send(Handle(SQL_HANDLE_STMT, &connection_), sql); });
}

// A source without transactions, such as Spark, can still be read. Its driver refuses to end one too.
void Link::begin_manual_transaction() {
    SQLUSMALLINT ability = SQL_TC_NONE;
    connection_.check(SQLGetInfo(connection_.get(), SQL_TXN_CAPABLE, &ability, sizeof ability, nullptr));
    has_manual_transaction_ =
        ability != SQL_TC_NONE &&
        SQL_SUCCEEDED(SQLSetConnectAttr(connection_.get(), SQL_ATTR_AUTOCOMMIT, as_attribute(SQL_AUTOCOMMIT_OFF), 0));
}

void Link::end_manual_transaction(bool commits) {
    if (!has_manual_transaction_)
        return;
    connection_.check(SQLEndTran(SQL_HANDLE_DBC, connection_.get(), commits ? SQL_COMMIT : SQL_ROLLBACK));
    SQLSetConnectAttr(connection_.get(), SQL_ATTR_AUTOCOMMIT, as_attribute(SQL_AUTOCOMMIT_ON), 0);
}

std::string Link::value_of(const std::string& sql) {
    flush();
    const Handle statement(SQL_HANDLE_STMT, &connection_);
    ++traffic.round_trips;
    send(statement, sql);
    const std::vector<TextRow> rows = fetch_texts(statement, 1);
    return rows.empty() ? "" : rows[0][0];
}

void Link::run(SQLHSTMT statement, const std::string& sql, const std::function<void()>& body) {
    const auto mark_running = [this](const Task* running, SQLHSTMT handle) {
        const std::lock_guard lock(interruption_);
        running_task_ = running;
        running_statement_ = handle;
    };
    const auto unmark = [&](void* /*link*/) { mark_running(nullptr, SQL_NULL_HANDLE); };
    const std::unique_ptr<void, decltype(unmark)> running(this, unmark);
    mark_running(task_, statement);
    traffic.bytes_sent += std::ssize(sql);
    ++traffic.round_trips;
    try {
        if (!task_->is_cancelled)
            while_locked(body);
    } catch (const Failure& failure) {
        if (failure.is_link_lost() || (is_in_transaction && !dialect_->is_postgres && failure.state == "40001"))
            throw; // the source has undone the whole transaction
        throw error_from(failure, sql);
    }
    if (task_->is_cancelled)
        throw pg::Error(ERRCODE_QUERY_CANCELED, "remote statement was stopped");
}

// Preparing takes a round trip of its own, so it waits until the statement comes again. It then halves the time.
const Handle* Link::prepared(const std::string& sql) {
    if (lookups_.size() >= most_lookups && !lookups_.contains(sql))
        lookups_.clear();
    const auto [known, is_new] = lookups_.try_emplace(sql);
    if (!is_new && known->second == nullptr) {
        auto statement = std::make_unique<Handle>(SQL_HANDLE_STMT, &connection_);
        if (SQL_SUCCEEDED(SQLPrepare(statement->get(), as_sql(sql), SQL_NTS)))
            known->second = std::move(statement);
    }
    return known->second.get();
}

bool Link::wants_rows() const {
    return task_->scope != remote::Request::exposed || !task_->script->columns.empty();
}

bool Link::needs_end_mark() const {
    return address_.library == Library::mysql && !holds_whole_results_ && task_->script->names.empty();
}

bool Link::send_for_rows(const Handle& statement, const std::string& sql) {
    // SQLite's driver judges by the first word whether a statement has rows, and drops those of an INSERT or UPDATE.
    if (address_.library == Library::sqlite && task_->script->returns_written_rows)
        return send(statement, "WITH braid_unused AS (SELECT 1) " + sql);
    return send(statement, needs_end_mark() ? with_end_mark(sql) : after_waiting(sql), task_->script->names);
}

// A result that is streamed must be drained before the connection serves again, so the source is told to stop.
void Link::read_to_end(const Handle& statement, const std::function<void()>& read) {
    const bool streams = is_mysql_family(address_.library) && !holds_whole_results_;
    try {
        read();
    } catch (const pg::Error&) {
        if (streams) {
            task_->stop_source();
            SQLFreeStmt(statement.get(), SQL_CLOSE);
        }
        throw;
    }
    if (task_->is_cancelled)
        SQLFreeStmt(statement.get(), SQL_CLOSE);
    else if (needs_end_mark())
        require_end_mark(statement);
    else if (task_->script->is_verbatim) // a procedure may fail after its rows
        while (statement.check(SQLMoreResults(statement.get())))
            continue;
}

int64 Link::execute_on_client(const std::string& sql) {
    const Script& script = *task_->script;
    int64 count = 0;
    run(SQL_NULL_HANDLE, sql, [&] {
        const size_t width = client_->send(sql);
        if (width == 0 && script.is_verbatim)
            refuse_lack_of_result();
        count = client_->changed_rows();
        try {
            if (width > 0 && wants_rows())
                count = fetch_rows(*client_, width, *task_);
        } catch (const pg::Error&) {
            task_->stop_source();
            client_->abandon();
            throw;
        }
        client_->finish();
    });
    return count;
}

int64 Link::execute(const std::string& sql) {
    const Script& script = *task_->script;
    if (client_ != nullptr && script.names.empty())
        return execute_on_client(sql);
    const Handle statement(SQL_HANDLE_STMT, &connection_);
    int64 count = 0;
    run(statement.get(), sql, [&] {
        if (!wants_rows() && dialect_->reports_on_triggers) {
            count = own_row_count(statement, send(statement, sql));
            return;
        }
        if (!(wants_rows() ? send_for_rows(statement, sql) : send(statement, after_waiting(sql))))
            return;
        count = row_count(statement);
        if (!wants_rows())
            return;
        read_to_end(statement, [&] {
            if (find_rows(statement) && !(needs_end_mark() && is_end_mark(statement)))
                count = fetch_rows(statement, *task_, is_mysql_family(address_.library));
            else if (script.is_verbatim)
                refuse_lack_of_result();
        });
    });
    return count;
}

bool Link::try_read(Lookup lookup, int64 most_rows, const Inspection& inspection) {
    const std::string& sql = lookup.sql;
    const bool may_prepare = address_.library == Library::mariadb && sql.size() <= longest_lookup;
    const Handle* kept = may_prepare && !lookup.keys.empty() ? prepared(lookup.without_keys) : nullptr;
    // A statement that is left in the middle of its result is not used again.
    std::unique_ptr<Handle> statement = kept != nullptr ? std::move(lookups_[lookup.without_keys])
                                                        : std::make_unique<Handle>(SQL_HANDLE_STMT, &connection_);
    bool is_read = false;
    run(statement->get(), sql, [&] {
        if (kept != nullptr)
            send_keys(*statement, lookup.keys);
        else
            send_for_rows(*statement, sql);
        read_to_end(*statement, [&] {
            find_rows(*statement);
            is_read = (!inspection || inspection(*statement)) && row_count(*statement) <= most_rows;
            if (is_read)
                fetch_rows(*statement, *task_, is_mysql_family(address_.library));
        });
    });
    // Unlike closing the cursor, this takes no round trip.
    if (kept != nullptr && SQLMoreResults(statement->get()) == SQL_NO_DATA)
        lookups_[lookup.without_keys] = std::move(statement);
    return is_read;
}

std::vector<TextRow> Link::ask(const std::string& sql, int width) {
    const Handle statement(SQL_HANDLE_STMT, &connection_);
    std::vector<TextRow> rows;
    run(statement.get(), sql, [&] {
        if (send(statement, needs_end_mark() ? with_end_mark(sql) : after_waiting(sql)) && find_rows(statement))
            rows = fetch_texts(statement, width);
        if (needs_end_mark())
            require_end_mark(statement);
    });
    return rows;
}

TextRow Link::describe(const std::string& sql, int width) {
    const Handle statement(SQL_HANDLE_STMT, &connection_);
    TextRow types;
    run(statement.get(), sql, [&] {
        send(statement, sql);
        types = describe_last_columns(statement, width);
    });
    return types;
}

// MariaDB's SQLCancel closes a statement that it finds between two calls, under the feet of its thread.
void Link::interrupt(const Task& task) {
    const std::lock_guard lock(interruption_);
    if (running_task_ != &task)
        return;
    if (dialect_->kill == nullptr) {
        SQLCancel(running_statement_);
        return;
    }
    Link second(address_);
    second.dialect_ = dialect_;
    second.open();
    second.command(with_argument(dialect_->kill, std::to_string(remote_id_)));
}

} // namespace braid::odbc
