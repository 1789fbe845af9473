// Asks a source to stop its statement, again and again until told that it has.
#pragma once

#include <atomic>

#include "sources/postgres/pg_connection.h"

namespace braid::libpq {

class Canceller {
public:
    void start_at(remote::Clock::time_point time) { due_ = std::min(due_, time); }
    void stop() { due_ = remote::Clock::time_point::max(); }

    // Sends a request if one is due.
    void advance(const PgConnection& connection);

    // While a request is on its way, it could hit any statement that is sent.
    bool is_in_flight() const { return is_delivered_ != nullptr && !*is_delivered_; }
    remote::Clock::time_point deadline() const;

private:
    remote::Clock::time_point due_ = remote::Clock::time_point::max();
    std::shared_ptr<std::atomic<bool>> is_delivered_;
};

} // namespace braid::libpq
