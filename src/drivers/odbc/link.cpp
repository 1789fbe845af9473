#include "drivers/odbc/link.h"

#include "drivers/odbc/driver.h"
#include "drivers/odbc/fetch.h"
#include "drivers/odbc/sql_text.h"

namespace braid::odbc {
namespace {

constexpr size_t most_shown_sql = 2000, most_lookups = 32, longest_lookup = 8000;

bool send(const Handle& statement, const std::string& sql, const TextRow& names = {}) {
    const auto name = [&](size_t index) { return names.at(index).empty() ? nullptr : as_sql(names[index]); };
    SQLHSTMT handle = statement.get();
    if (sql == list_columns)
        return statement.check(
            SQLColumns(handle, nullptr, 0, name(0), SQL_NTS, as_sql("%"), SQL_NTS, as_sql("%"), SQL_NTS));
    if (sql == list_primary_key)
        return statement.check(SQLPrimaryKeys(handle, nullptr, 0, name(0), SQL_NTS, name(1), SQL_NTS));
    if (sql == list_indexes)
        return statement.check(
            SQLStatistics(handle, nullptr, 0, name(0), SQL_NTS, name(1), SQL_NTS, SQL_INDEX_ALL, SQL_QUICK));
    return statement.check(SQLExecDirect(handle, as_sql(sql), SQL_NTS));
}

bool send_keys(const Handle& statement, std::vector<Lookup::Key>& keys) {
    SQLUSMALLINT number = 0;
    for (Lookup::Key& key : keys)
        statement.check(key.is_number ? SQLBindParameter(statement.get(), ++number, SQL_PARAM_INPUT, SQL_C_SBIGINT,
                                                         SQL_BIGINT, 0, 0, &key.number, 0, nullptr)
                                      : SQLBindParameter(statement.get(), ++number, SQL_PARAM_INPUT, SQL_C_CHAR,
                                                         SQL_VARCHAR, key.string.size(), 0, key.string.data(),
                                                         std::ssize(key.string) + 1, nullptr));
    return statement.check(SQLExecute(statement.get()));
}

// A procedure may report counts before its rows.
bool find_rows(const Handle& statement) {
    for (SQLSMALLINT width = 0;;) {
        statement.check(SQLNumResultCols(statement.get(), &width));
        if (width > 0 || !statement.check(SQLMoreResults(statement.get())))
            return width > 0;
    }
}

int64 row_count(const Handle& statement) {
    SQLLEN count = 0;
    statement.check(SQLRowCount(statement.get(), &count));
    return std::max<SQLLEN>(count, 0);
}

} // namespace

Link::~Link() {
    lookups_.clear();
    if (is_open_ && is_in_transaction)
        SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_ROLLBACK);
    if (is_open_)
        SQLDisconnect(connection_.get());
}

void Link::open() {
    SQLSetConnectAttr(connection_.get(), SQL_ATTR_LOGIN_TIMEOUT, as_attribute(address_.timeout_s), 0);
    is_open_ = connection_.check(SQLDriverConnect(connection_.get(), nullptr, as_sql(address_.connection_string),
                                                  SQL_NTS, nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT));
}

const dialects::Dialect& Link::detect_dialect() const {
    const auto info = [&](SQLUSMALLINT what) {
        char answer[256] = {};
        connection_.check(SQLGetInfo(connection_.get(), what, answer, sizeof answer - 1, nullptr));
        return std::string(answer);
    };
    return dialects::detected(info(SQL_DBMS_NAME).c_str(), info(SQL_DBMS_VER).c_str());
}

void Link::connect() {
    try {
        while_locked([&] { open(); });
        dialect_ = address_.dialect != nullptr ? address_.dialect : &detect_dialect();
        for (const Text sql : dialect_->setup)
            command(sql);
        flush();
        if (dialect_->session_id == nullptr)
            return;
        const Handle statement(SQL_HANDLE_STMT, &connection_);
        send(statement, dialect_->session_id);
        holds_whole_results_ = dialect_->has_key_ranges && row_count(statement) == 1;
        remote_id_ = std::stoll(fetch_texts(statement, 1).at(0)[0]);
    } catch (const Failure& failure) {
        const std::string detail = error_from(failure, "").message;
        const bool lacks_driver = failure.state.starts_with("IM") || failure.state.starts_with("01");
        const bool was_refused = failure.state.starts_with("28") || failure.state.starts_with("42") ||
                                 detail.find("FATAL:") != std::string::npos;
        pg::Error error =
            remote::connect_error(address_.server_name, detail,
                                  lacks_driver ? listing_hint
                                  : address_.library == Library::sqlite
                                      ? "The file must exist, and the hub's system user must be able to read it."
                                      : "");
        if (is_open_ || lacks_driver || was_refused)
            throw error; // NOLINT(misc-throw-by-value-catch-by-reference)
        throw remote::Unreachable(std::move(error));
    }
}

pg::Error Link::error_from(const Failure& failure, const std::string& sql) const {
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
    for (const int64 received = traffic.bytes_received;;) {
        const auto latest_start = remote::Clock::now();
        try {
            return attempt();
        } catch (const Failure& failure) {
            const auto now = remote::Clock::now();
            if (address_.library != Library::sqlite || failure.sqlstate(false) != ERRCODE_LOCK_NOT_AVAILABLE ||
                now - latest_start < sqlite_lock_wait / 2 || now - start > patience ||
                traffic.bytes_received != received || (task_ != nullptr && task_->is_cancelled))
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

// Fails only at a source without transactions, which can still be read.
void Link::set_autocommit(bool is_on) {
    SQLSetConnectAttr(connection_.get(), SQL_ATTR_AUTOCOMMIT,
                      as_attribute(is_on ? SQL_AUTOCOMMIT_ON : SQL_AUTOCOMMIT_OFF), 0);
}

void Link::end_manual_transaction(bool commits) {
    connection_.check(SQLEndTran(SQL_HANDLE_DBC, connection_.get(), commits ? SQL_COMMIT : SQL_ROLLBACK));
    set_autocommit(true);
}

std::string Link::value_of(const std::string& sql) {
    flush();
    const Handle statement(SQL_HANDLE_STMT, &connection_);
    ++traffic.round_trips;
    send(statement, sql);
    const std::vector<TextRow> rows = fetch_texts(statement, 1);
    return rows.empty() ? "" : rows[0][0];
}

void Link::run(const Handle& statement, const std::string& sql, const std::function<void()>& body) {
    const auto mark_running = [this](const Task* running, SQLHSTMT handle) {
        const std::lock_guard lock(interruption_);
        running_task_ = running;
        running_statement_ = handle;
    };
    const auto unmark = [&](void* /*link*/) { mark_running(nullptr, SQL_NULL_HANDLE); };
    const std::unique_ptr<void, decltype(unmark)> running(this, unmark);
    mark_running(task_, statement.get());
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

int64 Link::execute(const std::string& sql, int64 most_rows, bool is_lookup) {
    const Script& script = *task_->script;
    const bool is_mariadb = address_.library == Library::mariadb;
    Lookup lookup =
        is_mariadb && is_lookup && sql.size() <= longest_lookup ? without_keys(sql, dialect_->quote) : Lookup{};
    const Handle* kept = lookup.keys.empty() ? nullptr : prepared(lookup.sql);
    // A statement that is left in the middle of its result is not used again.
    std::unique_ptr<Handle> statement =
        kept != nullptr ? std::move(lookups_[lookup.sql]) : std::make_unique<Handle>(SQL_HANDLE_STMT, &connection_);
    int64 count = 0;
    run(*statement, sql, [&] {
        if (!(kept != nullptr ? send_keys(*statement, lookup.keys)
                              : send(*statement, after_waiting(sql), script.names)))
            return;
        count = row_count(*statement);
        const bool wants_rows = task_->scope != remote::Request::exposed || !script.columns.empty();
        const bool has_rows = count <= most_rows && wants_rows && find_rows(*statement);
        if (has_rows)
            count = fetch_rows(*statement, script, is_mariadb, [&](std::string_view row) {
                traffic.bytes_received += std::ssize(row) + 1;
                return task_->take_row(row);
            });
        if (script.is_verbatim && !has_rows)
            throw pg::Error(ERRCODE_DATATYPE_MISMATCH, "remote query returns no result");
        while (script.is_verbatim && !task_->is_cancelled && statement->check(SQLMoreResults(statement->get())))
            continue; // a procedure may fail after its rows
    });
    // Unlike closing the cursor, this takes no round trip.
    if (kept != nullptr && SQLMoreResults(statement->get()) == SQL_NO_DATA)
        lookups_[lookup.sql] = std::move(statement);
    return count;
}

std::vector<TextRow> Link::ask(const std::string& sql, int width) {
    const Handle statement(SQL_HANDLE_STMT, &connection_);
    std::vector<TextRow> rows;
    run(statement, sql, [&] {
        if (send(statement, after_waiting(sql)) && find_rows(statement))
            rows = fetch_texts(statement, width);
    });
    return rows;
}

TextRow Link::describe(const std::string& sql, int width) {
    const Handle statement(SQL_HANDLE_STMT, &connection_);
    TextRow types;
    run(statement, sql, [&] {
        send(statement, sql);
        for (int index = 0; index < width; ++index) {
            const Description column = describe_column(statement, index);
            char name[NAMEDATALEN] = {};
            statement.check(SQLColAttribute(statement.get(), static_cast<SQLUSMALLINT>(index + 1), SQL_DESC_TYPE_NAME,
                                            name, sizeof name - 1, nullptr, nullptr));
            // A bare NULL has no size, and no type to speak of.
            types.push_back(std::to_string(column.size == 0 ? SQL_UNKNOWN_TYPE : column.type) + ' ' + name);
        }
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
