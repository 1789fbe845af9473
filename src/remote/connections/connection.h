// A driver's session and the jobs that wait their turn on it. It connects when first needed and replaces a stale
// session.
#pragma once

#include <deque>

#include "remote/connections/server_state.h"
#include "remote/transactions/failed_write.h"
#include "remote/transactions/remote_transaction.h"

namespace braid::remote {

class Connection;

struct Job : Request {
    Connection* connection = nullptr; // null once finished
    SubTransactionId subtransaction = InvalidSubTransactionId;
    bool needs_password = false;
    bool is_demanded = false; // the hub waits for it, so the job ahead must get out of the way
    bool found_no_server = false;
    bool has_replica = false; // so it does not wait for the server to have room
    bool has_moved = false;
    bool is_left_running = false;              // though abandoned
    std::shared_ptr<const Job> snapshot_check; // ahead of this job, which fails with it (see snapshots.h)
    Step locking{Step::lock_tables};           // of the tables that it reads, if it may have to try elsewhere
    // Called in place of finishing, if the read gave up waiting for a lock.
    void (*try_elsewhere)(Connection& from, const std::shared_ptr<Job>& job) = nullptr;

    bool is_finished() const { return connection == nullptr; }
};

class Connection {
public:
    Connection(std::shared_ptr<const Login> login, ServerState& state) : login_(std::move(login)), state_(state) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    // Puts the transaction's pending steps ahead of the job's own, and sends it if its turn has come.
    void submit(const std::shared_ptr<Job>& job);
    void enqueue(const std::shared_ptr<Job>& job); // leaves the sending to the next wait
    std::shared_ptr<Job> submit_steps(std::vector<Step> steps, bool is_awaited);

    // Does what can be done without waiting. A failure goes to the jobs that it concerns.
    void advance() noexcept;
    Interest interest() const;

    // Drops the job's rows and stops its work. Its steps still run, as later jobs rely on them.
    void abandon(Job& job) noexcept;
    void abandon_all() noexcept;
    void abandon_writes(SubTransactionId since) noexcept;

    // Closes the session, which fails every job and the transaction.
    void drop(const pg::Error& reason) noexcept;

    // A read that has not started and carries no steps could run on any connection with the same snapshot.
    bool has_queued_read() const;
    std::shared_ptr<Job> take_queued_read();
    void keep_queued_reads();
    Clock::duration running_for() const { return started_at_ ? Clock::now() - *started_at_ : Clock::duration::zero(); }

    bool is_busy() const { return !jobs_.empty(); }
    bool is_running(const Job& job) const { return is_busy() && jobs_.front().get() == &job; }
    bool is_stopping() const { return is_busy() && jobs_.front()->is_abandoned && !jobs_.front()->is_left_running; }
    bool is_connected() const { return is_connected_; }
    Abilities abilities() const { return is_connected_ ? session_->abilities() : Abilities{.two_phase = std::nullopt}; }
    int64 remote_id() const { return is_connected_ ? session_->remote_id() : 0; }
    const Login& login() const { return *login_; }
    const std::shared_ptr<const Login>& shared_login() const { return login_; }
    ServerState& state() const { return state_; }

    RemoteTransaction transaction;
    Traffic traffic{};
    int64 statements = 0;
    Clock::time_point last_used = Clock::now();

private:
    bool connect();
    void wait_for_room(const NoRoom& refusal);
    bool run_first_job();
    void start(Job& job);
    void finish_first_job();
    void recover(const pg::Error& error);
    void close_session();
    bool must_make_way() const;

    std::shared_ptr<const Login> login_;
    ServerState& state_;
    std::unique_ptr<Session> session_;
    std::deque<std::shared_ptr<Job>> jobs_;
    std::optional<Clock::time_point> connect_deadline_;
    std::optional<Clock::time_point> started_at_; // of the first job, once the session has it
    Clock::time_point next_attempt_;              // to connect, after the source had no room
    FailedWrite failed_write_;
    bool has_slot_ = false;
    bool is_connected_ = false;
    bool may_be_stale_ = false;       // the session has finished a job, so it may have died while idle
    bool has_refused_export_ = false; // so reads take turns here
};

} // namespace braid::remote
