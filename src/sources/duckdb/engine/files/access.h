// All that a session does with files. It comes down to rewriting the session's statements.
#pragma once

#include "sources/duckdb/engine/database.h"
#include "sources/duckdb/engine/files/new_rows.h"

namespace braid::duckdb::engine::files {

// When the engine starts.
void set_up(Connection& connection);

class Access {
public:
    void take(protocol::Step step);
    bool has_new_rows() const { return new_rows_ != nullptr; }

    // Fills in the statement's tables, or makes it the one that does its task.
    void before_statement(protocol::Statement& statement);
    // In place of running a statement whose task this is. Returns the number of rows.
    int64_t add_rows(const protocol::Statement& statement);
    // Throws if a file has changed while it was read.
    void after_statement();
    // Whether the statement reads CSV files of which only the first lines were looked at.
    bool may_turn_out_untidy() const;
    // Whether the last statement has failed on files that are untidy far down, and would now get tidy copies of them.
    bool try_to_tidy_up(Failure failure);
    // Says which file the last statement's failure is about.
    Failure explained(Failure failure);

    // From any thread.
    void interrupt();

private:
    struct OpenTable {
        std::unique_ptr<Store> store;
        SharedContents contents;
        protocol::FileTable definition;
    };

    void begin_or_end(protocol::Step step);
    const OpenTable& open(const protocol::FileTable& table);
    std::string with_tables(std::string_view marked_sql, const std::vector<protocol::FileTable>& tables);
    std::string answer(protocol::FileTask task, const protocol::FileTable& table);
    const File* changed_file() const;

    Connection connection_ = connect_to_database();
    Cancelled is_cancelled_ = false;
    Tools tools_{connection_, is_cancelled_};

    std::map<std::string, OpenTable> open_tables_; // those of the statement, by contents_key
    std::map<std::string, SharedContents> pinned_; // a transaction sees one list of files for each table
    bool is_pinning_ = false;
    std::unique_ptr<NewRows> new_rows_;
    std::vector<size_t> savepoints_; // how many parts the new rows had at each
};

} // namespace braid::duckdb::engine::files
