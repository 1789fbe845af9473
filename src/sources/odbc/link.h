// One ODBC connection, and the ways to send it SQL.
// Every call blocks, and none touches PostgreSQL: a link lives in a thread of its own.
#pragma once

#include <array>
#include <map>
#include <mutex>

#include "sources/odbc/address.h"
#include "sources/odbc/handle.h"
#include "sources/odbc/mariadb_client.h"
#include "sources/odbc/script.h"

namespace braid::odbc {

using Version = std::array<int, 3>;

// Sees a result before its rows are passed on, and says whether they should be. It may move on to the next result.
using Inspection = std::function<bool(const Handle& statement)>;

class Link {
public:
    explicit Link(Address address) : address_(std::move(address)) {}
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    void connect();
    const Address& address() const { return address_; }
    const dialects::Dialect& dialect() const { return *dialect_; }
    int64 remote_id() const { return remote_id_; }
    bool has_ignored_keywords() const { return has_ignored_keywords_; }
    // Throws if the source is older. `what` is the subject of "needs".
    void require_version(Text name, Text what) const; // a null name requires nothing
    // Whether the driver takes a whole result into memory before it gives a row, and then knows how many there are.
    bool holds_whole_results() const { return holds_whole_results_; }

    // What follows is done for this task, until the next call. It may be null.
    void serve(Task* task) { task_ = task; }

    // A command waits for the next round trip if the source takes several at once. These throw a Failure.
    void command(const std::string& sql);
    void flush();
    std::string take_waiting_commands() { return std::exchange(waiting_, ""); }
    const std::string& waiting_commands() const { return waiting_; }
    void begin_manual_transaction();
    void end_manual_transaction(bool commits);
    std::string value_of(const std::string& sql);

    // These take waiting commands along, and can be interrupted. They throw a pg::Error, or a Failure if the connection
    // or its transaction is lost. `execute` returns the rows that the statement gave or changed.
    int64 execute(const std::string& sql);
    // False, with no row passed on, if the inspection fails or the driver holds more than `most_rows`.
    // A lookup that comes again with other keys is prepared.
    bool try_read(Lookup lookup, int64 most_rows, const Inspection& inspection);
    std::vector<TextRow> ask(const std::string& sql, int width);
    TextRow describe(const std::string& sql, int width); // see describe_last_columns

    // From another thread: stops the task's statement, if that is what the link is running.
    void interrupt(const Task& task);

    pg::Error error_from(const Failure& failure, const std::string& sql) const;

    remote::Traffic traffic{};
    bool is_in_transaction = false;

private:
    void open();
    void require_encryption();
    void identify_source();
    void ask_for_session_id();
    void set_up_session();
    void while_locked(const std::function<void()>& attempt) const;
    std::string after_waiting(const std::string& sql);
    const Handle* prepared(const std::string& sql);
    void run(SQLHSTMT statement, const std::string& sql, const std::function<void()>& body);
    bool wants_rows() const;
    bool needs_end_mark() const;
    bool send_for_rows(const Handle& statement, const std::string& sql);
    void read_to_end(const Handle& statement, const std::function<void()>& read);
    int64 execute_on_client(const std::string& sql);

    const Address address_;
    Handle environment_{SQL_HANDLE_ENV, nullptr};
    Handle connection_{SQL_HANDLE_DBC, &environment_};
    const dialects::Dialect* dialect_ = nullptr;
    Task* task_ = nullptr;
    std::unique_ptr<MariaClient> client_; // null unless the driver cannot stream
    Version version_{};
    bool is_open_ = false;
    bool has_manual_transaction_ = false;
    bool has_ignored_keywords_ = false;
    bool holds_whole_results_ = false;
    int64 remote_id_ = 0;
    std::string waiting_;
    std::map<std::string, std::unique_ptr<Handle>> lookups_; // null for one that has run only once

    std::mutex interruption_; // held while a statement is stopped, so that the next is not hit instead
    const Task* running_task_ = nullptr;
    SQLHSTMT running_statement_ = SQL_NULL_HANDLE;
};

} // namespace braid::odbc
