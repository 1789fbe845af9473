#include "remote/driver.h"

#include <algorithm>
#include <csignal>
#include <thread>

extern "C" {
#include <utils/guc.h>
}

namespace braid::remote {
namespace {

// A new thread inherits the signal mask, and PostgreSQL's handlers must run on the backend's own thread.
class BlockedSignals {
public:
    BlockedSignals() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before_);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

} // namespace

const char* Login::option(std::string_view name) const {
    for (auto option = options.rbegin(); option != options.rend(); ++option)
        if (option->first == name)
            return option->second.c_str();
    return nullptr;
}

int Login::host_count() const {
    const auto commas = [&](const char* list) {
        return list == nullptr ? 0 : std::ranges::count(std::string_view(list), ',');
    };
    return 1 + static_cast<int>(std::max(commas(option("host")), commas(option("hostaddr"))));
}

void Digest::add_row(std::string_view row) {
    if (rows == most_rows)
        return;
    ++rows;
    sum += std::hash<std::string_view>()(row);
}

void Request::add_row(std::string_view row) {
    traffic.rows += 1;
    traffic.bytes_received += static_cast<int64>(row.size());
    if (is_abandoned || error)
        return;
    if (digest != nullptr)
        digest->add_row(row);
    rows.push(row);
}

void Request::add_batch(const Batch& batch) {
    if (digest != nullptr) {
        BatchReader reader(batch.bytes);
        while (reader.has_row())
            add_row(reader.next_row());
        return;
    }
    traffic.rows += batch.rows;
    traffic.bytes_received += batch.data_bytes;
    if (!is_abandoned && !error)
        rows.push(batch);
}

void Request::fail(pg::Error failure) {
    failure.original = nullptr;
    if (!error)
        error = std::move(failure);
}

const Traits& Driver::traits() const {
    static const Traits cautious;
    return cautious;
}

Driver& driver_of(Oid server) {
    return catalog::kind_of(server).driver();
}

const dialects::Dialect* known_dialect(const Login& login, bool may_guess) {
    const char* name = login.option("dialect");
    return name != nullptr ? dialects::named(name) : login.kind->driver().dialect(login, may_guess);
}

void start_thread(std::function<void()> body) {
    const BlockedSignals blocked;
    std::thread(std::move(body)).detach();
}

std::string application_name() {
    const std::string cluster = pg::call([] { return GetConfigOption("cluster_name", false, false); });
    // The source keeps 63 bytes, and the process id must be among them.
    return "braid " + (cluster.empty() ? "" : cluster.substr(0, 40) + " ") + "pid " + std::to_string(MyProcPid);
}

pg::Error connect_error(const std::string& server_name, std::string detail, std::string hint) {
    return {ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION, "could not connect to server \"" + server_name + '"',
            std::move(detail), std::move(hint)};
}

pg::Error lost_snapshot_error(const std::string& server_name, std::string detail, std::string hint) {
    return {ERRCODE_FEATURE_NOT_SUPPORTED,
            "cannot read from server \"" + server_name + "\" as it was when the query began", std::move(detail),
            std::move(hint)};
}

pg::Error link_error(const std::string& server_name, std::string detail) {
    return {ERRCODE_CONNECTION_FAILURE, "lost the connection to server \"" + server_name + '"', std::move(detail)};
}

} // namespace braid::remote
