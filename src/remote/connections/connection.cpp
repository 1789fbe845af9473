#include "remote/connections/connection.h"

#include <algorithm>

#include "remote/connections/login.h"
#include "remote/connections/pool.h"
#include "remote/transactions/snapshots.h"

extern "C" {
#include <access/xact.h>
}

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration slot_poll_interval = 5ms;

// Each refusal costs the source a process. After one, no session opens a further connection for a while.
constexpr Clock::duration pause_after_refusal = 250ms, crowded_after_refusal = 5s;

bool has_step(const Job& job, Step::Kind kind) {
    return std::ranges::any_of(job.steps, [&](const Step& step) { return step.kind == kind; });
}

bool needs_no_earlier_job(const Job& job) {
    return job.scope == Request::alone || has_step(job, Step::commit_prepared) ||
           has_step(job, Step::rollback_prepared) || (has_step(job, Step::begin) && !has_step(job, Step::commit));
}

bool is_movable(const std::shared_ptr<Job>& job) {
    return job->scope == Request::shielded && job->steps.empty() && job->work && !job->has_moved &&
           !job->snapshot_check;
}

} // namespace

Connection::~Connection() {
    if (is_busy())
        drop(link_error(login_->server_name, "The hub closed it."));
    close_session();
}

void Connection::enqueue(const std::shared_ptr<Job>& job) {
    std::vector<Step> pending = std::exchange(transaction.pending_steps, {});
    job->steps.insert(job->steps.begin(), pending.begin(), pending.end());
    jobs_.push_back(job);
    job->connection = this;
}

void Connection::submit(const std::shared_ptr<Job>& job) {
    enqueue(job);
    if (jobs_.size() == 1)
        advance();
}

std::shared_ptr<Job> Connection::submit_steps(std::vector<Step> steps, bool is_awaited) {
    auto job = std::make_shared<Job>();
    job->steps = std::move(steps);
    job->is_awaited = is_awaited;
    if (transaction.loss)
        job->fail(*transaction.loss);
    else
        submit(job);
    return job;
}

void Connection::advance() noexcept {
    while (is_busy()) {
        try {
            if (!connect() || !run_first_job())
                return;
            finish_first_job();
        } catch (const NoRoom& refusal) {
            wait_for_room(refusal);
        } catch (const Unreachable& error) {
            state_.note_unreachable();
            recover(error);
        } catch (...) {
            recover(pg::current_error());
        }
    }
}

bool Connection::connect() {
    if (is_connected_)
        return true;
    const auto now = Clock::now();
    if (now < next_attempt_)
        return false;
    if (!connect_deadline_)
        connect_deadline_ = login_->connect_timeout == 0s ? Clock::time_point::max() : now + login_->connect_timeout;
    if (!has_slot_)
        has_slot_ = state_.take_connection_slot(login_->connection_limit);
    if (has_slot_ && session_ == nullptr) {
        state_.note_connecting(login_->connect_timeout);
        session_ = login_->kind->driver().connect(*login_);
    }
    if (has_slot_ && session_->advance()) {
        state_.note_connected();
        is_connected_ = true;
        return true;
    }
    if (now < *connect_deadline_)
        return false;
    if (!has_slot_)
        throw pg::Error(ERRCODE_TOO_MANY_CONNECTIONS, "too many connections to server \"" + login_->server_name + '"',
                        "All " + std::to_string(login_->connection_limit) + " stayed in use for connect_timeout.",
                        "Try again, or raise the server's connection_limit.");
    throw Unreachable(connect_error(login_->server_name, "The server did not answer within connect_timeout.",
                                    "Check the server's address, and any firewall on the way."));
}

// A session that has a connection makes do with it. One that has none waits for others to give theirs up.
void Connection::wait_for_room(const NoRoom& refusal) {
    const auto now = Clock::now();
    const auto deadline = *connect_deadline_;
    state_.crowded_until = now + crowded_after_refusal;
    const bool has_way_out = has_other_connection(*this) || jobs_.front()->has_replica;
    if (has_way_out || now + 2 * pause_after_refusal >= deadline)
        return recover(refusal);
    close_session();
    connect_deadline_ = deadline;
    next_attempt_ = now + pause_after_refusal;
}

void Connection::start(Job& job) {
    if (job.work && job.needs_password && !session_->abilities().used_password) {
        job.fail(password_error(*login_, "The source is not known to have checked the password."));
        job.work.reset();
    }
    if (job.work && job.snapshot_check && job.snapshot_check->error) {
        job.fail(outdated_snapshot_error(*login_));
        job.work.reset();
    }
    if (has_refused_export_)
        std::erase_if(job.steps, [](const Step& step) { return step.kind == Step::export_snapshot; });
    started_at_ = Clock::now();
    session_->start(job);
}

bool Connection::run_first_job() {
    Job& job = *jobs_.front();
    if (!started_at_ && !failed_write_.admits(job))
        return true;
    if (!started_at_)
        start(job);
    if (!job.wants_rows() && must_make_way()) {
        try {
            job.rows.spill();
        } catch (...) {
            job.fail(pg::current_error());
            abandon(job);
        }
    }
    return job.wants_rows() && session_->advance();
}

bool Connection::has_queued_read() const {
    return is_busy() && std::any_of(jobs_.begin() + 1, jobs_.end(), is_movable);
}

std::shared_ptr<Job> Connection::take_queued_read() {
    auto found = std::find_if(jobs_.begin() + 1, jobs_.end(),
                              [](const auto& job) { return is_movable(job) && job->is_demanded; });
    if (found == jobs_.end())
        found = std::find_if(jobs_.begin() + 1, jobs_.end(), is_movable);
    std::shared_ptr<Job> job = std::move(*found);
    jobs_.erase(found);
    job->has_moved = true;
    return job;
}

void Connection::keep_queued_reads() {
    for (const auto& job : jobs_)
        job->has_moved = true;
}

bool Connection::must_make_way() const {
    return std::any_of(jobs_.begin() + 1, jobs_.end(), [](const auto& job) { return job->is_demanded; });
}

Interest Connection::interest() const {
    if (!is_busy())
        return {};
    if (!has_slot_)
        return {.deadline = Clock::now() + slot_poll_interval};
    Interest interest = session_->interest();
    const Job& job = *jobs_.front();
    if (!is_connected_)
        interest.deadline = std::min(interest.deadline, *connect_deadline_);
    else if (!started_at_)
        return {.deadline = Clock::time_point::min()};
    else if (!job.wants_rows())
        return must_make_way() ? Interest{.deadline = Clock::time_point::min()} : Interest{};
    return interest;
}

void Connection::finish_first_job() {
    const std::shared_ptr<Job> job = std::move(jobs_.front());
    jobs_.pop_front();
    last_used = Clock::now();
    state_.note_request(*job, last_used - started_at_.value_or(last_used));
    statements += job->work != nullptr ? 1 : 0;
    add_traffic(traffic, job->traffic);
    if (job->scope != Request::alone && job->work && (is_connected_ || job->traffic.rows > 0))
        transaction.has_answered = true;
    may_be_stale_ = is_connected_;
    started_at_.reset();
    job->connection = nullptr;
    if (job->digest != nullptr)
        job->digest->is_of_whole_result = !job->error && !job->is_abandoned;
    if (is_connected_ && transaction.is_open)
        failed_write_.note_outcome(*job);
    if (is_connected_)
        state_.shares_snapshots = session_->abilities().shared_snapshots;
    const bool gave_up = job->error && job->error->sqlstate == ERRCODE_LOCK_NOT_AVAILABLE && job->traffic.rows == 0;
    if (gave_up && job->try_elsewhere != nullptr && !job->is_abandoned)
        std::exchange(job->try_elsewhere, nullptr)(*this, job);
    else
        job->work.reset();
}

void Connection::recover(const pg::Error& error) {
    Job& job = *jobs_.front();
    // Once the snapshot has a name, other connections may have read in it, and a new one would disagree with them.
    if (!job.snapshot.empty())
        transaction.has_answered = true;
    const bool is_untouched = needs_no_earlier_job(job) && job.traffic.rows == 0 && job.snapshot.empty();
    const bool is_export_refused = is_connected_ && has_step(job, Step::export_snapshot) && job.snapshot.empty() &&
                                   error.sqlstate != ERRCODE_CONNECTION_FAILURE;
    if ((may_be_stale_ || is_export_refused) && is_untouched && !job.is_abandoned) {
        has_refused_export_ = has_refused_export_ || is_export_refused;
        close_session();
        job.error.reset();
        job.row_counts.clear();
        return;
    }
    if (!is_connected_)
        ++state_.failed_connects;
    for (const auto& waiting : jobs_)
        waiting->found_no_server = is_untouched && !transaction.has_answered;
    drop(error);
}

void Connection::drop(const pg::Error& reason) noexcept {
    close_session();
    while (is_busy()) {
        jobs_.front()->fail(reason);
        finish_first_job();
    }
    transaction.note_loss(reason);
}

void Connection::close_session() {
    session_.reset();
    failed_write_.forget();
    if (std::exchange(has_slot_, false))
        --state_.connections;
    is_connected_ = may_be_stale_ = false;
    connect_deadline_.reset();
    started_at_.reset();
}

void Connection::abandon(Job& job) noexcept {
    if (job.is_abandoned && !job.is_left_running)
        return;
    job.is_abandoned = true;
    job.rows.clear();
    // Unless the hub is rolling back or has committed, the rest of the statement may need what a cancel would cost.
    job.is_left_running = job.must_run_on && IsTransactionState();
    if (job.is_left_running)
        return;
    if (!started_at_ || !is_running(job)) {
        job.work.reset();
        if (!IsTransactionState())
            std::erase_if(job.steps, [](const Step& step) { return step.kind == Step::lock_tables; });
        // A commit that has not been sent must not be, now that the hub has given up on it.
        for (Step& step : job.steps) {
            if (step.kind == Step::commit || step.kind == Step::prepare) {
                step.kind = Step::rollback;
                job.fail({ERRCODE_TRANSACTION_ROLLBACK, "transaction was rolled back"});
            }
        }
        if (!is_connected_ && std::ranges::all_of(jobs_, [](const auto& other) { return other->is_abandoned; }))
            drop(link_error(login_->server_name, "The hub stopped connecting."));
        return;
    }
    try {
        session_->cancel();
    } catch (...) {
        drop(pg::current_error());
    }
}

void Connection::abandon_all() noexcept {
    for (const auto& job : std::deque(jobs_)) {
        if (job->is_finished() || !job->is_awaited)
            continue;
        if (job->work)
            job->fail({ERRCODE_INVALID_CURSOR_STATE, "remote statement was stopped when its transaction ended"});
        abandon(*job);
    }
}

void Connection::abandon_writes(SubTransactionId since) noexcept {
    for (const auto& job : std::deque(jobs_))
        if (!job->is_finished() && job->scope == Request::exposed && job->subtransaction >= since)
            abandon(*job);
}

} // namespace braid::remote
