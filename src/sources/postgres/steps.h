// Transaction control in PostgreSQL's words.
#pragma once

#include "sources/postgres/table_locks.h"

namespace braid::libpq {

// Sends a request's steps. Locking tables may fail, which stops the flight, and the steps then go on from there.
class Steps {
public:
    Steps(Source& source, remote::Request& request) : source_(source), request_(request), locks_(source, request) {}

    // Whether they need what Source::introduce learns.
    bool need_introduction() const;

    // Adds those that remain to the flight.
    void send(bool locks_tables);
    bool remain() const { return next_ < request_.steps.size(); }

    // Once the flight has been answered.
    bool were_stopped() const { return locks_.outcome() != TableLocks::Outcome::held; }

    // Adds to the flight what lets them go on. Returns the failure, if it is one of the whole request.
    std::optional<pg::Error> recover();

    // For when a snapshot may have been taken since they were stopped.
    void begin_again_if_new();

private:
    std::optional<size_t> beginning() const;

    Source& source_;
    remote::Request& request_;
    TableLocks locks_;
    size_t next_ = 0;
};

} // namespace braid::libpq
