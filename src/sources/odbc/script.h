// What a connection's thread is given to run: finished SQL in UTF-8, and nothing that points into PostgreSQL's memory.
#pragma once

#include <atomic>

#include "remote/driver.h"
#include "sources/odbc/fields.h"

namespace braid::odbc {

using TextRow = std::vector<std::string>; // with empty texts for NULL

struct Column {
    Form form;
    size_t most_bytes; // of the longest text that the hub could accept; 0 if there is no limit
    std::string type_name;
    std::string name;
    std::string server;
};

// A table whose rows a statement locks, by its names at the source.
struct LockedTable {
    std::string schema; // empty for the default one
    std::string name;
    std::string label; // on the hub
};

// Asks the source for the types of the columns that a statement reads. See column_check.h.
struct Probe {
    std::string sql;      // empty if there is nothing to ask
    std::string declared; // the hub's types, for which an answer was found right
    std::string columns;  // whose description is the answer too, as a list in the statement's own terms
    int width = 0;
    bool has_row = false; // if not, the answer is the description of the result
};

// A read that is expected to fit the driver's memory.
struct Lookup {
    std::string sql;
    std::string without_keys = {}; // with a ? for each of the keys
    std::vector<int64> keys = {};
};

struct Script {
    const dialects::Dialect* dialect;
    std::vector<std::string> statements; // one for each set of parameters
    std::vector<Column> columns;
    TextRow names;        // the arguments of a catalog function
    std::string settings; // of the hub's session, for PostgreSQL
    Probe probe;
    Lookup lookup;
    Lookup described_lookup; // a lookup with the probe's columns after its own
    std::vector<LockedTable> locked_tables;
    int64 rows_at_once = 0; // that a driver may hold in memory, by their estimated width; 0 unless a plain read
    double expected_rows = 1;
    bool is_lookup = false; // a scan of one table that tests for equality, and is expected to fit the driver
    bool is_ddl = false;
    bool returns_written_rows = false;
    bool is_verbatim = false;        // a user's own statement
    bool is_large = false;           // a read that is worth a cursor
    bool reads_large_tables = false; // so a second connection could shorten the wait for what follows it
};

// What a request asks of the thread, and what comes of it.
struct Task {
    std::vector<remote::Step> steps;
    std::shared_ptr<const Script> script; // may be null
    remote::Request::Scope scope;
    bool must_not_wait_for_locks;
    bool may_pause;
    bool is_read_only;
    size_t most_spilled_bytes = 0; // that may go to a file while the backend takes no rows
    std::atomic<bool> is_cancelled = false;

    std::string rider_sql; // see remote/rows/riders.h
    int rider_width = 0;

    bool takes_columns = false;
    remote::Batch batch;                // the rows that have been fetched and not yet passed on
    std::function<bool()> pass_on_rows; // if the batch is large enough; says whether more are wanted
    std::function<void(std::vector<TextRow>)> take_rider_answer;
    std::function<void(std::string)> take_snapshot;
    std::function<void()> stop_source; // returns at once
    // Has the backend judge a probe's answer. Gives the statement to run instead, if any, or throws.
    std::function<std::string(TextRow answer)> adapt;

    int64 fetched_rows = 0;
    std::vector<int64> row_counts;
    std::optional<pg::Error> error;
    remote::Traffic traffic{};
};

} // namespace braid::odbc
