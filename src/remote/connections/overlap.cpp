#include "remote/connections/overlap.h"

#include "pg/settings.h"
#include "remote/connections/pool.h"

extern "C" {
#include <access/xact.h>
}

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

// About twice what a new connection takes on a local network.
constexpr Clock::duration stuck_after = 10ms;
constexpr double rows_of_a_lookup = 100;

bool follows(const Connection& connection, const RemoteTransaction& original) {
    return connection.transaction.importer && connection.transaction.exporter == original.exporter;
}

void add_follower(Connection& leader) {
    Connection* follower = spare_connection(leader.shared_login());
    if (follower == nullptr)
        return;
    RemoteTransaction& transaction = follower->transaction;
    transaction.begin(Isolation::repeatable_read);
    for (const Guest& guest : leader.transaction.guests)
        transaction.admit(guest.statement.snapshot());
    transaction.exporter = leader.transaction.exporter;
    transaction.importer = follower->submit_steps({{Step::import_snapshot, transaction.exporter->snapshot}}, true);
}

void relieve(Connection& leader) {
    for (Connection& other : connections()) {
        if (!follows(other, leader.transaction))
            continue;
        if (!other.transaction.importer->is_finished() || other.transaction.importer->error)
            return;
        if (!other.is_busy() && !other.transaction.loss)
            return submit_beside_others(other, leader.take_queued_read());
    }
    add_follower(leader);
}

} // namespace

// A transaction that has exported its snapshot cannot be prepared, so it must be one that writes can stay out of.
bool may_export(const Login& login, const ServerState& state) {
    return !IsolationUsesXactSnapshot() && settings::connections_per_server > 1 && login.connection_limit == 0 &&
           state.shares_snapshots && !state.is_crowded();
}

bool could_overlap_now(const Login& login) {
    const ServerState& state = *pg::call([&] { return &state_of(login.server); });
    return may_export(login, state) && !state.is_down() && (is_unused(login) || is_led_from_idle_connection(login));
}

void export_snapshot_if_useful(Connection& connection, const std::shared_ptr<Job>& job, const Statement& statement) {
    const bool is_lookup = !statement.parameters.empty() && statement.expected_rows <= rows_of_a_lookup;
    const bool may_be_followed = !statement.tables.empty() || statement.leads_reads;
    if (is_lookup || !may_be_followed || !may_export(connection.login(), connection.state()))
        return;
    job->steps.push_back({Step::export_snapshot});
    connection.transaction.exporter = job;
}

bool spread_queued_reads() {
    bool may_move_later = false;
    for (Connection& leader : connections()) {
        const RemoteTransaction& transaction = leader.transaction;
        if (!transaction.exporter || transaction.importer || transaction.stake != Stake::none ||
            !leader.has_queued_read())
            continue;
        const bool can_wait = leader.login().kind->driver().habits(leader.login()).has_lasting_exports;
        if (can_wait && leader.running_for() < stuck_after)
            may_move_later = may_move_later || leader.is_connected();
        else if (!transaction.exporter->snapshot.empty())
            relieve(leader);
    }
    return may_move_later;
}

} // namespace braid::remote
