#include "remote/transactions/resolver.h"

#include <algorithm>

#include "pg/settings.h"
#include "remote/connections/workers.h"
#include "remote/scratch.h"
#include "remote/transactions/in_doubt.h"

extern "C" {
#include <catalog/pg_database.h>
#include <foreign/foreign.h>
#include <storage/lock.h>
#include <utils/timeout.h>
}

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

constexpr int server_timeout_ms = 30'000, launcher_restart_s = 1;
constexpr Clock::duration longest_interval = 1h;

// How much a resolver doubts a server that it cannot reach, and whether it stays until all is done.
enum class Errand : char { first_look, routine, until_done };

BackgroundWorker describe_resolver(Oid database, Errand errand) {
    BackgroundWorker worker = describe_worker("braid resolver", "braid_resolver_main");
    worker.bgw_main_arg = ObjectIdGetDatum(database);
    worker.bgw_extra[0] = static_cast<char>(errand);
    return worker;
}

// Returns whether something is, or may be, left.
bool resolve_server(Oid server, Errand errand) {
    ServerState* state = nullptr;
    bool was_doubted = errand != Errand::routine, is_left = false;
    enable_timeout_after(STATEMENT_TIMEOUT, server_timeout_ms);
    const bool succeeded = in_transaction([&] {
        state = &state_of(server);
        state->is_watched = true;
        was_doubted = was_doubted || state->has_doubts;
        const uint64 requests = state->resolver_requests;
        int finished = 0;
        const Vec<InDoubt> left = resolve_in_doubt(server, finished);
        is_left = left.any([&](const InDoubt& one) { return was_doubted || one.name != nullptr; });
        state->has_doubts = is_left;
        if (state->resolver_requests != requests)
            state->has_doubts = true;
    });
    disable_timeout(STATEMENT_TIMEOUT, false);
    if (!succeeded && was_doubted && state != nullptr)
        state->has_doubts = true;
    return succeeded ? is_left : was_doubted;
}

// One at a time in a database, and one in waiting, so that a burst of failures cannot use up the worker slots.
bool take_turn() {
    const auto lock = [](uint32 number, bool may_fail) {
        LOCKTAG tag;
        // Only an advisory lock outlasts an abort and goes when the process exits. SQL's own use kinds 1 and 2.
        constexpr uint16 kind = 0xb7a1;
        SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, 0, number, kind);
        return LockAcquire(&tag, ExclusiveLock, true, may_fail) != LOCKACQUIRE_NOT_AVAIL ? std::optional(tag)
                                                                                         : std::nullopt;
    };
    bool has_turn = false;
    in_transaction([&] {
        if (const auto queue = lock(1, true)) {
            lock(2, false);
            has_turn = LockRelease(&*queue, ExclusiveLock, true);
        }
    });
    return has_turn;
}

bool resolve_database(Errand errand) {
    Vec<Oid> servers;
    in_transaction([&] {
        if (has_used_two_phase_commit())
            servers = two_phase_servers();
    });
    bool is_left = false;
    for (const Oid server : servers)
        if (resolve_server(server, errand))
            is_left = true;
    return is_left;
}

struct Visit {
    Oid database;
    uint64 requests_seen;
    Clock::duration interval;
    Clock::time_point last;
};

bool run_resolver(Oid database, Errand errand) {
    BackgroundWorker worker = describe_resolver(database, errand);
    worker.bgw_notify_pid = MyProcPid;
    BackgroundWorkerHandle* handle = nullptr;
    if (!RegisterDynamicBackgroundWorker(&worker, &handle)) {
        ereport(LOG, errmsg("could not start a resolver of in-doubt transactions"),
                errhint("Raise max_worker_processes."));
        return false;
    }
    return WaitForBackgroundWorkerShutdown(handle) == BGWH_STOPPED;
}

void visit_if_due(Visit& visit, const Doubts& doubts) {
    const Clock::duration shortest = std::chrono::milliseconds(settings::resolve_interval_ms);
    const bool is_requested = visit.requests_seen != doubts.requests;
    if (is_requested || doubts.remain)
        visit.interval = shortest;
    if (!is_requested && Clock::now() < visit.last + std::max(visit.interval, shortest))
        return;
    visit.requests_seen = doubts.requests;
    if (open_databases().contains(visit.database))
        run_resolver(visit.database, Errand::routine);
    visit.interval = std::min(2 * std::max(visit.interval, shortest), longest_interval);
    visit.last = Clock::now();
}

} // namespace

void register_resolver_launcher() {
    if (!process_shared_preload_libraries_in_progress)
        return;
    BackgroundWorker launcher = describe_worker("braid resolver launcher", "braid_resolver_launcher_main");
    launcher.bgw_restart_time = launcher_restart_s;
    RegisterBackgroundWorker(&launcher);
}

void request_resolver(ServerState& server) noexcept {
    ++server.resolver_requests;
    server.has_doubts = true;
    if (server.is_shared())
        return;
    BackgroundWorker worker = describe_resolver(MyDatabaseId, Errand::until_done);
    if (!RegisterDynamicBackgroundWorker(&worker, nullptr))
        ereport(WARNING, errmsg("could not start a resolver of in-doubt transactions"),
                errhint("Run braid.resolve(), or raise max_worker_processes."));
}

#pragma GCC visibility push(default)

extern "C" void braid_resolver_main(Datum database) {
    become_worker(DatumGetObjectId(database));
    const auto errand = static_cast<Errand>(MyBgworkerEntry->bgw_extra[0]);
    MemoryContextSwitchTo(AllocSetContextCreate(TopMemoryContext, "Braid resolver", ALLOCSET_DEFAULT_SIZES));
    if (!take_turn())
        return;
    if (errand == Errand::first_look) { // the hub has just started, perhaps after a crash
        enable_timeout_after(STATEMENT_TIMEOUT, server_timeout_ms);
        in_transaction(sweep_all_scratch_tables);
        disable_timeout(STATEMENT_TIMEOUT, false);
    }
    for (;;) {
        const bool is_left = resolve_database(errand);
        if (!is_left || errand != Errand::until_done)
            return;
        MemoryContextReset(CurrentMemoryContext);
        pause_for(settings::resolve_interval_ms);
    }
}

extern "C" void braid_resolver_launcher_main(Datum) {
    constexpr long request_poll_ms = 250;
    become_worker(InvalidOid);
    MemoryContextSwitchTo(TopMemoryContext);
    for (const Oid database : open_databases())
        while (!run_resolver(database, Errand::first_look))
            pause_for(settings::resolve_interval_ms);
    Vec<Visit> visits;
    visits.reserve(1); // so that it grows in this context
    MemoryContext round = AllocSetContextCreate(TopMemoryContext, "Braid resolver launcher", ALLOCSET_SMALL_SIZES);
    for (;;) {
        MemoryContextSwitchTo(round);
        for (const Doubts& doubts : doubts_by_database()) {
            if (std::ranges::find(visits, doubts.database, &Visit::database) == visits.end())
                visits.push({.database = doubts.database, .last = Clock::now()});
            visit_if_due(*std::ranges::find(visits, doubts.database, &Visit::database), doubts);
        }
        MemoryContextReset(round);
        pause_for(request_poll_ms);
    }
}

#pragma GCC visibility pop

} // namespace braid::remote
