#include "remote/connections/self_deadlock.h"

#include "remote/connections/pool.h"
#include "remote/connections/waiting.h"

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration check_interval = 1s;

Clock::time_point next_check;
bool is_checking = false; // the check itself waits

// A condition on pg_stat_activity for those that will hold their locks until the hub goes on; empty if there is none.
// Another server may stand for the same database. Its process id could be anyone's here, but not with our name.
std::string other_holders(const Connection& writer) {
    std::string condition;
    for (const Connection& other : connections()) {
        const bool is_paused = other.is_busy() && !other.interest().read;
        if (&other == &writer || other.remote_id() == 0 || !(other.transaction.is_open || is_paused))
            continue;
        condition += (condition.empty() ? "pid = " : " OR pid = ") + std::to_string(other.remote_id());
        if (other.login().server != writer.login().server)
            condition += " AND application_name = current_setting('application_name')";
    }
    return condition;
}

bool waits_for(const Connection& writer, const std::string& holders) {
    const std::string sql = "WITH RECURSIVE ahead(pid) AS (SELECT " + std::to_string(writer.remote_id()) +
                            " UNION SELECT unnest(pg_blocking_pids(pid)) FROM ahead) "
                            "SELECT FROM ahead LEFT JOIN pg_stat_activity USING (pid) WHERE " +
                            holders;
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
        if (writer.transaction.stake == Stake::none || writer.running_for() < check_interval ||
            writer.remote_id() == 0 || !writer.login().kind->driver().is_postgres())
            continue;
        const std::string holders = other_holders(writer);
        if (holders.empty())
            continue;
        is_checking = true;
        const std::unique_ptr<bool, void (*)(bool*)> checking(&is_checking, [](bool* flag) { *flag = false; });
        const bool is_deadlocked = waits_for(writer, holders);
        next_check = Clock::now() + check_interval;
        if (is_deadlocked)
            throw pg::Error(ERRCODE_T_R_DEADLOCK_DETECTED,
                            "deadlock detected on server \"" + writer.login().server_name + '"',
                            "A write waits for a lock that another connection of this session holds there.",
                            "Close open cursors first, and write to a table through one server and user mapping.");
    }
}

} // namespace braid::remote
