#include "sources/postgres/driver.h"

#include "sources/postgres/copy.h"
#include "sources/postgres/exchange.h"
#include "sources/postgres/page_ranges.h"
#include "sources/postgres/traits.h"
#include "sources/postgres/transactions.h"
#include "sources/postgres/value_settings.h"

namespace braid::libpq {
namespace {

class Session : public remote::Session {
public:
    explicit Session(const remote::Login& login) : source_(login) {}

    bool advance() override {
        if (!is_connected_)
            return is_connected_ = source_.connection.connect();
        if (exchange_ && exchange_->advance())
            exchange_.reset();
        return !exchange_;
    }

    remote::Interest interest() const override {
        if (!is_connected_)
            return source_.connection.connect_interest();
        return {PQsocket(source_.connection.get()), true, source_.pipeline.has_unsent_bytes(),
                exchange_ ? exchange_->deadline() : remote::Clock::time_point::max()};
    }

    void start(remote::Request& request) override { exchange_.emplace(source_, request); }

    void cancel() override {
        if (exchange_)
            exchange_->cancel();
    }

    remote::Abilities abilities() const override {
        return {.savepoints = true,
                .shared_snapshots = source_.is_direct,
                .is_direct = source_.is_direct,
                .used_password = PQconnectionUsedPassword(source_.connection.get()) != 0,
                .two_phase = source_.can_prepare,
                .is_scarce = source_.is_scarce};
    }

    int64 remote_id() const override { return source_.backend_pid; }

private:
    Source source_;
    std::optional<Exchange> exchange_;
    bool is_connected_ = false;
};

class Driver : public remote::Driver {
public:
    std::unique_ptr<remote::Session> connect(const remote::Login& login) override {
        return std::make_unique<Session>(login);
    }

    std::unique_ptr<remote::Work> prepare(const remote::Login&, const remote::Statement& statement,
                                          const Vec<Vec<remote::Parameter>>& parameter_sets, bool writes) override {
        return make_work(statement, parameter_sets, writes);
    }

    std::unique_ptr<remote::Loader> begin_load(const remote::Login&, const remote::LoadTarget& target) override {
        return make_loader(target);
    }

    bool has_snapshots() const override { return true; }
    bool holds_snapshots() const override { return true; }
    remote::Habits habits(const remote::Login&) const override { return libpq::habits; }
    const remote::TwoPhaseCommit* two_phase_commit() const override { return &libpq::two_phase_commit; }
    const remote::Traits& traits() const override { return libpq::traits(); }

    std::string lock_wait_sql(int64 waiter, const std::vector<remote::LockHolder>& holders) const override {
        return libpq::lock_wait_sql(waiter, holders);
    }

    Vec<remote::Statement> split_scan(remote::Endpoint endpoint, const remote::Statement& statement,
                                      const catalog::RemoteTable& table) const override {
        return split_by_pages(endpoint, statement, table);
    }

    void check_infinite_interval(remote::Endpoint endpoint) const override { require_infinite_intervals(endpoint); }
};

} // namespace

remote::Driver& driver() {
    static Driver instance;
    return instance;
}

} // namespace braid::libpq
