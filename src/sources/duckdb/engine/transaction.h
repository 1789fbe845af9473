// A session's transaction. DuckDB has no savepoints, so any failure inside one spoils it, and its COMMIT then rolls
// back without a word. A transaction that only reads is begun again, or goes on in its twin if the rows have changed.
#pragma once

#include <memory>
#include <optional>

#include "sources/duckdb/engine/database.h"

namespace braid::duckdb::engine {

// Every commit of a change to a table's rows must happen while one of these lives.
class Changing {
public:
    Changing();
    Changing(const Changing&) = delete;
    Changing& operator=(const Changing&) = delete;
    ~Changing();
};

class Transaction {
public:
    explicit Transaction(Connection& connection);

    void take(protocol::Step step);
    bool is_open() const { return is_open_; }

    // Around each statement. A read outside any transaction gets one of its own, which lasts until `after_read`.
    void before_read();
    void after_read();
    Result write(const std::string& sql);
    void after_failure();
    // The current statement may have yielded rows.
    void note_answer();
    // Whether it can go on after an error.
    bool can_start_again() const;

    // Transactions that have the same version see the same rows. Empty if that is not known.
    std::optional<uint64_t> version() const { return version_; }

private:
    struct Commands {
        explicit Commands(Connection& connection);

        Plan begin, commit, rollback;
    };

    // An idle transaction with the same snapshot, which could not be taken again once the rows have changed.
    struct Twin {
        Connection connection = connect_to_database();
        Commands commands{connection};
    };

    void begin();
    void end(const Plan& command);
    void begin_twin();
    void end_twin();
    void go_on_in_twin();
    void see_if_spoiled();
    void allow_for_interrupts();
    void recover();

    Connection& connection_;
    Commands commands_;
    std::unique_ptr<Twin> twin_; // made when it is first needed
    bool is_twin_open_ = false;
    bool is_open_ = false;
    bool is_for_one_read_ = false;
    bool has_written_ = false;
    bool has_answered_ = false;
    bool is_spoiled_ = false;
    std::optional<uint64_t> version_;
};

} // namespace braid::duckdb::engine
