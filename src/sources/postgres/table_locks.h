// Locks a statement's tables before its snapshot is taken.
//
// TRUNCATE and an ALTER TABLE that rewrites give a table new storage, in which an earlier snapshot finds no rows. Any
// query would take the snapshot and then wait for the lock; only LOCK TABLE does without one. What that refuses (a
// query, a materialized view, a table with column grants) is locked by planning a read, and if its storage turns out to
// be newer than the snapshot, the transaction begins again.
#pragma once

#include "sources/postgres/source.h"

namespace braid::libpq {

// How long a read waits for a lock before it asks whether its own session is in the way.
constexpr std::chrono::milliseconds patience_beside_others{1000};

// The hub's, when the request was made; zero if there is none.
std::chrono::milliseconds lock_timeout_of(const remote::Request& request);

// The shorter of the two, of those that apply to the request.
std::chrono::milliseconds lock_patience(const remote::Request& request);

class TableLocks {
public:
    // It has failed if the wait was cut short.
    enum class Outcome { held, try_again, failed };

    TableLocks(Source& source, const remote::Request& request) : source_(source), request_(request) {}

    // Adds a step of the request to the flight. `is_snapshot_new`: the transaction is about to take its only one.
    void send(size_t step, bool is_snapshot_new);

    // Once the flight has been answered. Unless they are held, the rest of it was not run.
    Outcome outcome() const { return outcome_; }
    size_t stopped_step() const { return stopped_step_; }
    const std::optional<pg::Error>& error() const { return error_; }

    // Adds to the flight what makes the transaction usable again.
    void undo();

private:
    bool is_query(const std::string& table) const { return request_.steps[sent_step_].queries.contains(table); }
    Handler on_failure(std::function<void()> give_up);
    void send_reads(const std::vector<std::string>& tables, bool is_snapshot_new);

    Source& source_;
    const remote::Request& request_;
    std::set<std::string> unreadable_; // the statement itself will say why, if it comes to them
    Outcome outcome_ = Outcome::held;
    std::optional<pg::Error> error_;
    size_t sent_step_ = 0, stopped_step_ = 0;
    int new_beginnings_ = 0;
    bool can_check_storage_ = true;
};

} // namespace braid::libpq
