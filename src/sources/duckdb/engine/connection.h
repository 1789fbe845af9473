// A connection to DuckDB, and the results of its statements. Errors are thrown as a Failure.
#pragma once

#include <utility>

#include "sources/duckdb/engine/errors.h"

namespace braid::duckdb::engine {

std::string in_quotes(std::string_view text, char quote = '\'');

// The only parameter that a prepared statement may have. DuckDB plans a statement on files anew for each run, and a
// table function that waits for this value spares it planning once more when it prepares.
inline constexpr std::string_view late_false = "$1";

class Result {
public:
    Result() = default;
    Result(Result&& other) noexcept : result_(std::exchange(other.result_, {})) {}
    ~Result() { api::destroy_result(&result_); }

    // Null at the end.
    api::OwnedChunk next_chunk();
    api::Result* get() { return &result_; }
    void throw_any_error();

private:
    api::Result result_{};
};

// DuckDB builds the smallest and largest values of the tables into a plan, and does not notice when they change. So a
// plan may run only on the very rows that its own transaction saw.
class Plan {
public:
    explicit Plan(api::Prepared* handle) : handle_(handle) {}

    // The rows are computed as they are fetched. Any other statement on the connection ends it.
    Result stream() const;
    void run() const;

private:
    api::Owned<api::Prepared, api::destroy_prepare> handle_;
};

class Connection {
public:
    explicit Connection(api::Database* database);

    // Runs statements to their end.
    Result run(const std::string& sql);
    // The rows of a query whose columns are all VARCHAR, with an empty text for NULL.
    std::vector<std::vector<std::string>> ask(const std::string& sql);
    Plan prepare(const std::string& sql);

    // For BEGIN and the like. After an interrupt, nobody would know whether they had taken effect.
    void run_without_interrupts(const Plan& command);

    // From any thread. It is lost if no statement is running.
    void interrupt();
    bool was_interrupted(); // since this was last asked
    // Each takes over the other's transaction and settings. Plans stay with those.
    void swap(Connection& other) noexcept;

    api::Connection* get() { return connection_.get(); }

private:
    api::Owned<api::Connection, api::disconnect> connection_;
    bool ignores_interrupts_ = false;
    bool was_interrupted_ = false;
};

} // namespace braid::duckdb::engine
