#include "sources/postgres/canceller.h"

namespace braid::libpq {

using namespace std::chrono_literals;
using remote::Clock;

// PQcancel blocks until the server has acted, for ever if it is frozen, so it runs in a thread.
void Canceller::advance(const PgConnection& connection) {
    constexpr Clock::duration repeat_interval = 100ms; // a backend ignores a request that comes between statements
    if (due_ == Clock::time_point::max() || is_in_flight() || Clock::now() < due_)
        return;
    due_ = Clock::now() + repeat_interval;
    const std::shared_ptr<PGcancel> key(PQgetCancel(connection.get()), PQfreeCancel);
    if (key == nullptr)
        throw connection.loss();
    is_delivered_ = std::make_shared<std::atomic<bool>>(false);
    remote::start_thread([key, is_delivered = is_delivered_] {
        char ignored_error[256];
        PQcancel(key.get(), ignored_error, sizeof ignored_error);
        *is_delivered = true;
    });
}

Clock::time_point Canceller::deadline() const {
    return is_delivered_ != nullptr && !*is_delivered_ ? Clock::now() + 1ms : due_;
}

} // namespace braid::libpq
