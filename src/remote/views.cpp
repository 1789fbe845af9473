// The views and functions that show and manage connections and two-phase commits.

#include "pg/result_rows.h"
#include "remote/connections/pool.h"
#include "remote/transactions/in_doubt.h"

extern "C" {
#include <foreign/foreign.h>
#include <utils/timestamp.h>
}

namespace braid::remote {
namespace {

Text flag(bool value) {
    return value ? "t" : "f";
}

Text count(int64 value) {
    return psprintf(INT64_FORMAT, value);
}

Text amount(double value) {
    return psprintf("%.3f", value);
}

Text measured(double figure) {
    return figure == 0 ? nullptr : amount(figure);
}

Text state_name(const Connection& connection) {
    if (!connection.is_connected())
        return connection.is_busy() ? "connecting" : "lost";
    if (connection.is_busy())
        return "active";
    return connection.transaction.is_open ? "idle in transaction" : "idle";
}

Text outcome_name(remote::Outcome outcome) {
    return outcome == remote::Outcome::commit     ? "commit"
           : outcome == remote::Outcome::rollback ? "rollback"
                                                  : "unknown";
}

} // namespace
} // namespace braid::remote

using namespace braid;
using namespace braid::remote;

BRAID_SQL_FUNCTION(braid_session_connections) {
    pg::ResultRows rows(fcinfo);
    for (const Connection& connection : remote::connections()) {
        const remote::Traffic& traffic = connection.traffic;
        rows.add({connection.login().server_name.c_str(), connection.login().option("user"), state_name(connection),
                  flag(connection.transaction.stake > remote::Stake::locks),
                  connection.remote_id() == 0 ? nullptr : count(connection.remote_id()), count(connection.statements),
                  count(traffic.rows), count(traffic.bytes_sent), count(traffic.bytes_received),
                  count(traffic.round_trips)});
    }
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_server_statistics) {
    constexpr double bytes_per_ms_in_mbps = 125, us_in_ms = 1000;
    pg::ResultRows rows(fcinfo);
    for (const Oid server : catalog::all_servers()) {
        const remote::ServerState& state = remote::state_of(server);
        rows.add({GetForeignServer(server)->servername, flag(state.is_down()), count(state.connections),
                  count(state.connects), count(state.failed_connects), count(state.statements), count(state.errors),
                  count(state.rows), count(state.bytes_sent), count(state.bytes_received), count(state.round_trips),
                  amount(static_cast<double>(state.waited_us) / us_in_ms), measured(state.round_trip_ms),
                  measured(state.bytes_per_ms / bytes_per_ms_in_mbps)});
    }
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_reset_statistics) {
    for (const Oid server : catalog::all_servers())
        remote::state_of(server).reset_counters();
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_disconnect) {
    const Oid server =
        PG_ARGISNULL(0) ? InvalidOid : get_foreign_server_oid(TextDatumGetCString(PG_GETARG_DATUM(0)), false);
    const int closed = pg::entry([&] { return remote::close_unused_connections(server); });
    for (const Connection& connection : remote::connections())
        if (!OidIsValid(server) || connection.login().server == server)
            ereport(WARNING, errmsg("cannot close the connection to server \"%s\" while the transaction uses it",
                                    connection.login().server_name.c_str()));
    PG_RETURN_INT32(closed);
}

BRAID_SQL_FUNCTION(braid_in_doubt_transactions) {
    pg::ResultRows rows(fcinfo);
    for (const remote::InDoubt& one : remote::list_in_doubt())
        rows.add({GetForeignServer(one.server)->servername, one.name,
                  one.prepared_at == 0 ? nullptr : timestamptz_to_str(one.prepared_at), outcome_name(one.outcome),
                  one.problem});
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_resolve) {
    PreventCommandDuringRecovery("braid.resolve()");
    int finished = 0;
    for (const Oid server : remote::two_phase_servers()) {
        const Vec<remote::InDoubt> left = remote::resolve_in_doubt(server, finished);
        if (left.empty())
            remote::state_of(server).has_doubts = false;
        for (const remote::InDoubt& one : left)
            ereport(
                WARNING,
                errmsg("could not finish in-doubt transactions on server \"%s\"", GetForeignServer(server)->servername),
                errdetail("%s", one.problem));
    }
    PG_RETURN_INT32(finished);
}
