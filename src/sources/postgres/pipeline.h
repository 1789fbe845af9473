// Sends commands without waiting for the earlier ones, and hands each result to whoever asked for it.
#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "sources/postgres/pg_connection.h"
#include "sources/postgres/work.h"

namespace braid::libpq {

// Gets every result of its command, errors included, and none if an earlier command of the flight failed.
using Handler = std::function<void(const PGresult*)>;

// Whether the source keeps the statement prepared. `as_before` runs the previous command's statement again.
enum class Keep { never, if_repeated, always, as_before };

struct Command {
    std::string_view sql;
    Handler handler;
    Keep keep = Keep::never;
    const Parameters* parameters = nullptr;
    bool has_text_results = true;
    bool streams = false;          // the handler gets the rows as they come
    std::string_view variant = {}; // settings on which the meaning of the SQL depends
};

bool is_error(const PGresult* result);
// A field of the first row. Empty if it is NULL or missing.
std::string value_of(const PGresult* result, int field);
pg::Error error_of(const PGresult* result, const std::string& server_name);

class Pipeline {
public:
    explicit Pipeline(PgConnection& connection) : connection_(connection) {}

    void run(const Command& command);
    // For a statement after whose failure the session's state is unknown, so that the session is given up.
    void run_vital(std::string_view sql, Keep keep = Keep::always);
    void describe(const Command& command);
    void request_answers(); // to what has been sent so far, without waiting for the rest of the flight
    void end_flight();

    // Outside pipeline mode, which does not allow COPY. The pipeline must be empty.
    void run_unpiped(const std::string& sql, Handler handler);

    // Handles the next result. False if it has not arrived.
    bool handle_result();
    bool empty() const { return expected_.empty(); }

    void flush();
    void receive();
    bool has_unsent_bytes() const { return has_unsent_bytes_; }
    int64 take_bytes_sent() { return std::exchange(bytes_sent_, 0); }

    // Behind a pooler, the next transaction runs in another backend.
    void allow_prepared_statements() { may_prepare_ = true; }
    bool is_prepared(const Command& command) const { return prepared_.contains(key_of(command)); }
    size_t prepared_count() const { return prepared_.size(); }
    void forget_prepared_statements();

private:
    struct Expected {
        Handler handler; // none for the end of a flight
        bool streams = false;
    };

    static std::string key_of(const Command& command);
    std::string prepared_name(const Command& command);
    void parse(const std::string& name, const Command& command, Handler handler);
    void enter_pipeline();
    void check(int succeeded) const;

    PgConnection& connection_;
    std::deque<Expected> expected_;
    std::unordered_map<std::string, std::string> prepared_;
    std::unordered_set<size_t> seen_once_;
    std::string last_name_;
    int64 names_used_ = 0, forgotten_names_ = 0;
    int64 bytes_sent_ = 0;
    bool may_prepare_ = false;
    bool has_unsent_bytes_ = false;
};

} // namespace braid::libpq
