#include "remote/writes.h"

#include <algorithm>
#include <numeric>

#include "pg/infinite_intervals.h"
#include "remote/connections/login.h"
#include "remote/connections/pool.h"
#include "remote/connections/waiting.h"
#include "remote/rows/missing_names.h"
#include "remote/rows/stream.h"
#include "remote/rows/unknown_labels.h"

extern "C" {
#include <access/xact.h>
}

namespace braid::remote {
namespace {

// Each part costs three round trips. Two are in memory at a time: one being sent and one being filled.
constexpr size_t load_part_bytes = size_t{4} << 20;
constexpr int64 rows_between_polls = 256;

Stake stake_of(Purpose purpose) {
    return purpose == Purpose::user_data ? Stake::user_data : Stake::housekeeping;
}

void send(const std::shared_ptr<const Login>& login, const std::shared_ptr<Job>& job, Purpose purpose) {
    if (job->error)
        throw pg::Error(*job->error);
    submit_write(login, job, stake_of(purpose));
}

void await_success(Job& job, const Vec<TableUse>& tables) {
    job.is_demanded = true;
    wait_until([&] {
        job.rows.clear();
        return job.is_finished();
    });
    if (job.error)
        throw with_real_names(with_unknown_label_named(*job.error), tables);
}

class LoadInProgress {
public:
    LoadInProgress(Endpoint endpoint, const LoadTarget& target, Purpose purpose)
        : login_(login_for(endpoint)), user_(endpoint.user), purpose_(purpose), is_scratch_(target.is_scratch),
          may_fail_(target.may_fail), loader_(login_->kind->driver().begin_load(*login_, target)) {
        if (OidIsValid(target.relid))
            pg::call([&] { tables_.push({.relid = target.relid, .sql = target.table, .is_target = true}); });
    }
    LoadInProgress(const LoadInProgress&) = delete;
    LoadInProgress& operator=(const LoadInProgress&) = delete;
    ~LoadInProgress() {
        if (part_)
            let_go(*part_);
    }

    void add_row(const Datum* values, const bool* nulls) {
        loader_->add_row(values, nulls);
        ++unsent_rows_;
        if (loader_->pending_bytes() >= next_part_bytes_)
            send_part();
        else if (part_ && unsent_rows_ % rows_between_polls == 0)
            poll_connections();
    }

    int64 finish() {
        if (unsent_rows_ > 0 || (is_scratch_ && !part_))
            send_part();
        await_part();
        return stored_rows_;
    }

    bool has_failed() const { return has_failed_; }
    Text scratch_table() const { return loader_->scratch_table(); }

private:
    void send_part() {
        await_part();
        if (has_failed_)
            return;
        part_ = new_job(*login_, user_);
        take_part();
        unsent_rows_ = 0;
        next_part_bytes_ = std::min(2 * next_part_bytes_, load_part_bytes);
        if (!is_scratch_)
            send(login_, part_, purpose_);
        else if (!part_->error)
            submit_outside_transaction(login_, part_);
    }

    // A loader that keeps the rows on the hub's disk may run out of it.
    void take_part() {
        try {
            part_->work = loader_->take_part();
        } catch (const pg::Error& error) {
            if (!may_fail_ || ERRCODE_TO_CATEGORY(error.sqlstate) != ERRCODE_INSUFFICIENT_RESOURCES)
                throw;
            part_->fail(pg::current_error());
        }
    }

    void await_part() {
        if (!part_)
            return;
        wait_for(*part_);
        has_failed_ = may_fail_ && part_->error;
        if (!has_failed_)
            await_success(*part_, tables_);
        stored_rows_ += std::reduce(part_->row_counts.begin(), part_->row_counts.end());
        part_.reset();
    }

    std::shared_ptr<const Login> login_;
    Oid user_;
    Purpose purpose_;
    bool is_scratch_, may_fail_, has_failed_ = false;
    std::unique_ptr<Loader> loader_;
    Vec<TableUse> tables_; // for messages
    std::shared_ptr<Job> part_;
    size_t next_part_bytes_ = load_part_bytes / 4; // the source idles until the first part comes
    int64 unsent_rows_ = 0, stored_rows_ = 0;
};

} // namespace

struct Load {
    LoadInProgress* progress;
    MemoryContextCallback callback;
};

Stream* open_batch(Endpoint endpoint, const Statement& statement, const Vec<Vec<Parameter>>& parameter_sets,
                   Purpose purpose) {
    return pg::entry([&] {
        const auto login = login_for(endpoint);
        const auto job = new_job(*login, endpoint.user);
        job->work = login->kind->driver().prepare(*login, statement, parameter_sets, true);
        Stream* stream = new_stream(*login, job, statement.columns);
        pg::call([&] { stream->tables = statement.tables; });
        send(login, job, purpose);
        return stream;
    });
}

Stream* open_write(Endpoint endpoint, const Statement& statement, Purpose purpose) {
    return open_batch(endpoint, statement, {statement.parameters}, purpose);
}

Vec<int64> finish_write(Stream* stream) {
    pg::entry([&] { await_success(*stream->job, stream->tables); });
    Vec<int64> counts;
    counts.append(stream->job->row_counts);
    close(stream);
    return counts;
}

int64 execute(Endpoint endpoint, const Statement& statement, Purpose purpose) {
    const Vec<int64> counts = finish_write(open_write(endpoint, statement, purpose));
    return std::reduce(counts.begin(), counts.end());
}

Load* begin_load(Endpoint endpoint, const LoadTarget& target, Purpose purpose) {
    Load* load = make<Load>();
    load->callback = {[](void* self) { delete std::exchange(static_cast<Load*>(self)->progress, nullptr); }, load};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &load->callback);
    load->progress = pg::entry([&] { return new LoadInProgress(endpoint, target, purpose); });
    return load;
}

void load_row(Load* load, const Datum* values, const bool* nulls) {
    pg::entry([&] { load->progress->add_row(values, nulls); });
}

int64 flush_load(Load* load) {
    return pg::entry([&] { return load->progress->finish(); });
}

bool has_failed(const Load* load) {
    return load->progress->has_failed();
}

Text scratch_table(const Load* load) {
    return load->progress->scratch_table();
}

int64 finish_load(Load* load) {
    const int64 rows = flush_load(load);
    delete std::exchange(load->progress, nullptr);
    return rows;
}

void require_storable(Endpoint endpoint, Oid type, Datum value) {
    if (pg::has_infinite_interval(type, value))
        driver_of(endpoint.server).check_infinite_interval(endpoint);
}

bool shows_later_writes(Oid server) {
    const Driver& driver = driver_of(server);
    return driver.has_snapshots() && !driver.holds_snapshots();
}

bool has_written_where_it_shows() {
    return std::ranges::any_of(connections(), [](const Connection& connection) {
        return connection.transaction.stake == Stake::user_data && shows_later_writes(connection.login().server);
    });
}

bool may_be_overtaken(Endpoint endpoint) {
    return shows_later_writes(endpoint.server) && !pg::entry([&] { return can_write_elsewhere(*login_for(endpoint)); });
}

bool others_see_the_same_rows() {
    return !has_written() && !IsolationUsesXactSnapshot();
}

bool has_written(Oid server) {
    return std::ranges::any_of(connections(), [&](const Connection& connection) {
        return connection.login().server == server && connection.transaction.stake > Stake::locks;
    });
}

bool has_written_user_data(Oid server) {
    return std::ranges::any_of(connections(), [&](const Connection& connection) {
        return connection.login().server == server && connection.transaction.stake == Stake::user_data;
    });
}

bool has_written_only_through(Endpoint endpoint) {
    const Oid mapping = pg::entry([&] { return has_mapping(endpoint) ? login_for(endpoint)->mapping : InvalidOid; });
    return has_written_user_data(endpoint.server) &&
           std::ranges::none_of(connections(), [&](const Connection& connection) {
               return connection.login().server == endpoint.server && connection.login().mapping != mapping &&
                      connection.transaction.stake == Stake::user_data;
           });
}

bool has_written() {
    return std::ranges::any_of(
        connections(), [](const Connection& connection) { return connection.transaction.stake > Stake::locks; });
}

} // namespace braid::remote
