#include "remote/connections/waiting.h"

#include <algorithm>
#include <poll.h>

#include "pg/compat_process.h"
#include "remote/connections/overlap.h"
#include "remote/connections/pool.h"
#include "remote/connections/self_deadlock.h"

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

// Building a wait set takes six system calls, a tenth of a lookup. Waits this short do without the latch.
constexpr Clock::duration short_wait = 5ms;
constexpr Clock::duration long_wait = 1s;

// A source that takes longer to obey a cancel counts as frozen. More is at stake in a transaction that has written.
constexpr Clock::duration patience_with_reader = 1s, patience_with_writer = 3s;

struct Watched {
    std::vector<Connection*> connections;
    std::vector<Clock::time_point> deadlines;
    std::vector<pollfd> sockets;
    bool is_connecting = false;
};

void watch_busy_connections(Watched& watched) {
    watched.connections.clear();
    watched.deadlines.clear();
    watched.sockets.clear();
    watched.is_connecting = false;
    for (Connection& connection : connections()) {
        if (!connection.is_busy())
            continue;
        const Interest interest = connection.interest();
        const auto events = static_cast<short>((interest.read ? POLLIN : 0) | (interest.write ? POLLOUT : 0));
        watched.connections.push_back(&connection);
        watched.deadlines.push_back(interest.deadline);
        watched.sockets.push_back({events == 0 ? -1 : interest.socket, events, 0});
        watched.is_connecting = watched.is_connecting || !connection.is_connected();
    }
}

int milliseconds_to_wait(const Watched& watched, Clock::duration at_most) {
    const auto now = Clock::now();
    auto until = now + at_most;
    for (const auto deadline : watched.deadlines)
        until = std::min(until, std::max(deadline, now));
    return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(until - now).count());
}

uint32 wait_event(const Watched& watched) {
    static const uint32 connect = pg::call([] { return pg::named_wait_event("BraidConnect"); });
    static const uint32 result = pg::call([] { return pg::named_wait_event("BraidResult"); });
    return watched.is_connecting ? connect : result;
}

void sleep_on_latch(const Watched& watched) {
    const uint32 event = wait_event(watched);
    const int timeout = milliseconds_to_wait(watched, long_wait);
    const std::unique_ptr<WaitEventSet, decltype(&FreeWaitEventSet)> set(
        pg::call([&] { return pg::create_wait_set(static_cast<int>(watched.sockets.size()) + 2); }), FreeWaitEventSet);
    pg::call([&] {
        AddWaitEventToSet(set.get(), WL_LATCH_SET, PGINVALID_SOCKET, MyLatch, nullptr);
        if (IsUnderPostmaster)
            AddWaitEventToSet(set.get(), WL_EXIT_ON_PM_DEATH, PGINVALID_SOCKET, nullptr, nullptr);
        for (const pollfd& socket : watched.sockets)
            if (socket.fd >= 0)
                AddWaitEventToSet(set.get(),
                                  ((socket.events & POLLIN) != 0 ? WL_SOCKET_READABLE : 0) |
                                      ((socket.events & POLLOUT) != 0 ? WL_SOCKET_WRITEABLE : 0),
                                  socket.fd, nullptr, nullptr);
        WaitEvent occurred;
        WaitEventSetWait(set.get(), timeout, &occurred, 1, event);
        ResetLatch(MyLatch);
    });
}

// Returns whether any connection had something to do.
bool poll_and_advance(Watched& watched, Clock::duration at_most, uint32 event) {
    const int timeout = milliseconds_to_wait(watched, at_most);
    pgstat_report_wait_start(event);
    poll(watched.sockets.data(), watched.sockets.size(), timeout);
    pgstat_report_wait_end();
    const auto now = Clock::now();
    bool any = false;
    for (size_t index = 0; index < watched.connections.size(); ++index) {
        if (watched.sockets[index].revents != 0 || watched.deadlines[index] <= now) {
            watched.connections[index]->advance();
            any = true;
        }
    }
    return any;
}

} // namespace

void wait_until(const std::function<bool()>& is_done) {
    Watched watched;
    while (!is_done()) {
        pg::check_for_interrupts();
        const bool must_look_again = spread_queued_reads();
        if (is_done())
            return;
        watch_busy_connections(watched);
        if (poll_and_advance(watched, short_wait, wait_event(watched)) || must_look_again)
            continue;
        pg::check_for_interrupts();
        sleep_on_latch(watched);
        for (Connection* connection : watched.connections)
            connection->advance();
        check_for_self_deadlock();
    }
}

void wait_for(Job& job) {
    job.is_demanded = true;
    wait_until([&] { return job.is_finished(); });
}

bool wait_briefly(Clock::duration patience, const std::function<bool()>& is_done) noexcept {
    const auto deadline = Clock::now() + patience;
    Watched watched;
    while (!is_done()) {
        const auto left = deadline - Clock::now();
        if (left <= 0s)
            return false;
        watch_busy_connections(watched);
        poll_and_advance(watched, left, PG_WAIT_EXTENSION);
    }
    return true;
}

void poll_connections() {
    spread_queued_reads();
    Watched watched;
    watch_busy_connections(watched);
    if (!watched.connections.empty())
        poll_and_advance(watched, 0s, 0);
}

void settle_abandoned_jobs() noexcept {
    Clock::duration patience = 0s;
    for (const Connection& connection : connections()) {
        if (!connection.is_stopping())
            continue;
        const std::chrono::duration<double, std::milli> trips(std::min(8 * connection.state().round_trip_ms, 1000.0));
        const auto own = connection.transaction.stake == Stake::none ? patience_with_reader : patience_with_writer;
        patience = std::max(patience, own + std::chrono::duration_cast<Clock::duration>(trips));
    }
    if (wait_briefly(patience, [] { return std::ranges::none_of(connections(), &Connection::is_stopping); }))
        return;
    for (Connection& connection : connections())
        if (connection.is_stopping())
            connection.drop(link_error(connection.login().server_name, "The server did not answer a cancel request."));
}

} // namespace braid::remote
