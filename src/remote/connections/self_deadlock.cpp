#include "remote/connections/self_deadlock.h"

#include "remote/connections/pool.h"
#include "remote/connections/waiting.h"

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration check_interval = 1s;

Clock::time_point next_check;
bool is_checking = false; // the check itself waits

// Those that will hold their locks until the hub goes on.
std::vector<LockHolder> other_holders(const Connection& writer) {
    std::vector<LockHolder> holders;
    for (const Connection& other : connections()) {
        if (&other == &writer || other.remote_id() == 0)
            continue;
        const bool is_paused = other.is_busy() && !other.interest().read;
        if (other.transaction.is_open || is_paused)
            holders.push_back({other.remote_id(), other.login().server == writer.login().server});
    }
    return holders;
}

// Asks through another connection than the writer's.
bool yields_row(const Connection& writer, const std::string& sql) {
    const Vec<Vec<Parameter>> no_parameters = pg::call([] { return Vec<Vec<Parameter>>{Vec<Parameter>()}; });
    const auto job = std::make_shared<Job>();
    job->work = writer.login().kind->driver().prepare(writer.login(), {sql.c_str()}, no_parameters, false);
    submit_outside_transaction(writer.shared_login(), job);
    wait_for(*job);
    return job->traffic.rows > 0;
}

} // namespace

void check_for_self_deadlock() {
    if (is_checking || Clock::now() < next_check)
        return;
    for (const Connection& writer : connections()) {
        if (writer.transaction.stake == Stake::none || writer.running_for() < check_interval || writer.remote_id() == 0)
            continue;
        const std::vector<LockHolder> holders = other_holders(writer);
        if (holders.empty())
            continue;
        const std::string sql = writer.login().kind->driver().lock_wait_sql(writer.remote_id(), holders);
        if (sql.empty())
            continue;
        is_checking = true;
        const std::unique_ptr<bool, void (*)(bool*)> checking(&is_checking, [](bool* flag) { *flag = false; });
        const bool is_deadlocked = yields_row(writer, sql);
        next_check = Clock::now() + check_interval;
        if (is_deadlocked)
            throw pg::Error(ERRCODE_T_R_DEADLOCK_DETECTED,
                            "deadlock detected on server \"" + writer.login().server_name + '"',
                            "A write waits for a lock that another connection of this session holds there.",
                            "Close open cursors first, and write to a table through one server and user mapping.");
    }
}

} // namespace braid::remote
