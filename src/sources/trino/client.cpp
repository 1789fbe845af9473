#include <thread>

#include "sources/trino/client.h"
#include "sources/trino/threads.h"

namespace braid::trino {
namespace {

using namespace std::chrono_literals;
using remote::Clock;

enum Status { ok = 200, unauthorized = 401, forbidden = 403, too_many = 429, bad_gateway = 502, gateway_timeout = 504 };

// Trino answers each request within a second or so, even while it has no rows.
constexpr Clock::duration retry_pause = 75ms, patience_with_pages = 2min, patience_with_cancel = 5s;
constexpr int most_broken_transfers = 3;
constexpr size_t quoted_bytes = 200;

// In these releases, several DISTINCT aggregates may be computed in a way that drops the group whose key is NULL.
constexpr int first_splitting_release = 450, first_mended_release = 484;

// Under load, a coordinator may also say "OK" and nothing else.
bool is_busy(const Reply& reply) {
    if (reply.status == ok)
        return reply.body.empty();
    return reply.status == too_many || (reply.status >= bad_gateway && reply.status <= gateway_timeout);
}

std::string describe(const Reply& reply) {
    if (reply.status == 0)
        return reply.failure;
    std::string line = reply.body.substr(0, std::min(reply.body.find_first_of("<{\r\n"), quoted_bytes));
    std::erase_if(line, [](char byte) { return byte < ' ' || byte > '~'; });
    return "The server answered with HTTP status " + std::to_string(reply.status) + (line.empty() ? "." : ": " + line);
}

} // namespace

void pause(Clock::duration length, const StopTest& must_stop) {
    for (const auto end = Clock::now() + length; Clock::now() < end; std::this_thread::sleep_for(10ms))
        if (must_stop() || is_exiting())
            throw Stopped{};
}

// Any request may be repeated: a page stays until the next is asked for, and a statement starts only with its first.
Reply Client::insist(const char* method, const std::string& path, const std::string& body, Clock::duration patience) {
    const auto deadline = Clock::now() + patience;
    for (int broken = 0;;) {
        Reply reply = http_.send(method, path, body, patience, must_stop);
        const bool is_broken = reply.status == 0;
        if (is_broken)
            ++broken;
        const bool may_pass = is_broken ? !reply.is_untrusted && broken < most_broken_transfers : is_busy(reply);
        if (!may_pass || Clock::now() > deadline)
            return reply;
        pause(std::max<Clock::duration>(retry_pause, reply.retry_after), must_stop);
    }
}

std::string Client::open(const char* method, const std::string& path, const std::string& body) {
    Reply reply =
        insist(method, path, body, target_.connect_timeout == 0s ? patience_with_pages : target_.connect_timeout);
    if (reply.status == ok && !is_busy(reply))
        return std::move(reply.body);
    pg::Error error = remote::connect_error(target_.server_name, describe(reply));
    if (reply.is_untrusted)
        error.hint = "Name the authority that signed the server's certificate in the option sslrootcert.";
    else if (reply.status == 0 || is_busy(reply))
        throw remote::Unreachable(error);
    else if (reply.status == unauthorized || reply.status == forbidden)
        error.hint = "Check the user mapping's user, password or token.";
    else
        error.hint = "Check that the server's url is that of a Trino coordinator.";
    throw pg::Error(error);
}

void Client::greet() {
    std::string reply = open("GET", "/v1/info", {});
    const Coordinator coordinator = parser_.parse_coordinator(reply);
    if (coordinator.is_starting)
        throw remote::Unreachable(remote::connect_error(target_.server_name, "Trino is still starting."));
    if (coordinator.release >= first_splitting_release && coordinator.release < first_mended_release)
        http_.add_header("X-Trino-Session", "distinct_aggregations_strategy=MARK_DISTINCT");
}

std::string Client::fetch(const std::string& path) {
    Reply reply = insist("GET", path, {}, patience_with_pages);
    if (reply.status != ok || is_busy(reply))
        throw Lost(remote::link_error(target_.server_name, describe(reply)));
    return std::move(reply.body);
}

void Client::cancel(const std::string& path) noexcept {
    try {
        http_.send("DELETE", path, {}, patience_with_cancel, [] { return false; });
    } catch (...) { // NOLINT(bugprone-empty-catch): Trino ends a query whose client stays silent.
    }
}

Outcome Client::run(const std::string& sql, const std::vector<Field>& fields, const PageSink& sink) {
    Outcome outcome;
    traffic.bytes_sent += static_cast<int64>(sql.size());
    traffic.round_trips += 1;
    std::string reply = open("POST", "/v1/statement", sql);
    std::string path;
    try {
        for (;;) {
            Page page = parser_.parse(reply, fields);
            if (page.error)
                throw pg::Error(*page.error);
            if (outcome.columns.empty())
                outcome.columns = std::move(page.columns);
            outcome.update_count = page.update_count.value_or(outcome.update_count);
            // Asking for the same page again tells Trino that the reader, an idle cursor say, is still there.
            while (sink && !page.row_ends.empty() && !sink(page))
                if (!page.next_uri.empty())
                    fetch(path);
            if (page.next_uri.empty())
                return outcome;
            path = Http::path_of(page.next_uri);
            if (must_stop())
                throw Stopped{};
            reply = fetch(path);
        }
    } catch (...) {
        if (!path.empty())
            cancel(path);
        throw;
    }
}

} // namespace braid::trino
