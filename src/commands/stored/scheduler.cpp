// A launcher keeps an appointment for each database. At that time a worker connects, does what is due, and makes the
// next appointment. After a restart every database is looked at once, so the schedule lives in the catalogs alone.

#include "commands/stored/scheduler.h"

#include "catalog/stored/activity.h"
#include "catalog/stored/workload.h"
#include "commands/stored/refresh.h"
#include "commands/stored/source_storage.h"
#include "remote/workers.h"

extern "C" {
#include <pgstat.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

constexpr long poll_ms = 100;
constexpr int most_workers = 2;
constexpr int64 retry_after_death = 10 * USECS_PER_SEC;
constexpr int64 longest_pause = 10 * USECS_PER_MINUTE;

// After a failure: two seconds, then twice as long each time.
TimestampTz end_of_pause(const Activity& activity) {
    return activity.failures_in_a_row == 0
               ? DT_NOBEGIN
               : activity.failed_at + Min(USECS_PER_SEC << Min(activity.failures_in_a_row, 20), longest_pause);
}

// Runs `work` on the locked definition in a transaction of its own, whose commit may fail too.
template <typename Work> bool attend(Oid relid, Text what, Work work) {
    const TimestampTz started_at = GetCurrentTimestamp();
    pgstat_report_activity(STATE_RUNNING, what);
    SetCurrentStatementStartTimestamp();
    const bool has_committed = remote::in_transaction([&] { work(lock_result(relid)); });
    if (!has_committed && activity_of(relid).failed_at < started_at)
        record_failure(relid, concat("could not finish ", what, "; the server log says why"));
    return has_committed;
}

void fill(const Miss& miss) {
    if (end_of_pause(activity_of(miss.relid)) > GetCurrentTimestamp())
        return;
    attend(miss.relid, "filling a partial cache", [&](const Definition& definition) {
        const State* state = read_state(miss.relid);
        if (definition.kind == Kind::partial_cache && definition.is_enabled && state != nullptr)
            refresh(definition, {.condition = expr_of(stringToNode(miss.condition))}, true);
    });
}

TimestampTz next_sweep(const Entry& entry) {
    return entry.latest != nullptr ? Max(end_of_orphan(*entry.latest), end_of_pause(activity_of(entry.relid)))
                                   : DT_NOEND;
}

void sweep(Oid relid) {
    int64 generation = 0;
    const bool has_committed = attend(relid, "dropping replaced rows", [&](const Definition&) {
        if (next_sweep(*entry_for(relid)) > GetCurrentTimestamp())
            return;
        const State* state = entry_for(relid)->latest;
        generation = state->generation;
        as_role(catalog::owner_of(relid), [&] { drop_orphan(*state); });
    });
    if (has_committed)
        change_activity(relid, [&](Activity& activity) { activity.swept_generation = generation; });
}

struct Task {
    Oid relid;
    TimestampTz refresh_at;
    TimestampTz sweep_at;
};

// Returns when to come again.
TimestampTz do_what_is_due() {
    Vec<Task> tasks;
    remote::in_transaction([&] {
        for (const Entry& entry : all_entries())
            tasks.push({entry.relid, next_refresh(entry), next_sweep(entry)});
    });
    TimestampTz next = DT_NOEND;
    for (const Task& task : tasks) {
        const TimestampTz due_at = Min(task.refresh_at, task.sweep_at);
        next = Min(next, due_at);
        if (task.refresh_at <= GetCurrentTimestamp()) {
            attend(task.relid, "refreshing a stored result", [](const Definition& definition) {
                if (next_refresh(*entry_for(definition.relid)) <= GetCurrentTimestamp())
                    refresh(definition, {}, true);
            });
        } else if (due_at <= GetCurrentTimestamp()) {
            sweep(task.relid);
        }
    }
    for (const NewTable* table : take_own(new_tables))
        remote::in_transaction([&] { drop_if_abandoned(*table); });
    for (const Miss* miss : take_own(misses))
        fill(*miss);
    return next;
}

struct Running {
    Oid database;
    BackgroundWorkerHandle* handle;
};

void start_due_workers(Vec<Running>& running) {
    const TimestampTz now = GetCurrentTimestamp();
    Appointment first{InvalidOid, now};
    appointments.each([&](const Appointment& appointment) {
        if (appointment.due_at <= first.due_at &&
            !running.any([&](const Running& worker) { return worker.database == appointment.database; }))
            first = appointment;
    });
    if (!OidIsValid(first.database) || running.size() >= most_workers)
        return;
    // Should the worker die, the database is looked at again.
    appointments.erase([&](const Appointment& appointment) { return appointment.database == first.database; });
    if (!remote::open_databases().contains(first.database))
        return;
    make_appointment(first.database, now + retry_after_death);
    BackgroundWorker worker = remote::describe_worker("braid refresher", "braid_refresher_main");
    worker.bgw_main_arg = ObjectIdGetDatum(first.database);
    memcpy(worker.bgw_extra, &now, sizeof now);
    worker.bgw_notify_pid = MyProcPid;
    MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
    if (BackgroundWorkerHandle* handle = nullptr; RegisterDynamicBackgroundWorker(&worker, &handle))
        running.push({first.database, handle});
    else
        ereport(LOG, errmsg("could not start a worker to refresh stored results"),
                errhint("Raise max_worker_processes."));
    MemoryContextSwitchTo(caller);
}

} // namespace

void register_scheduler() {
    activities.request();
    misses.request();
    new_tables.request();
    appointments.request();
    workload.request();
    if (!process_shared_preload_libraries_in_progress)
        return;
    BackgroundWorker launcher = remote::describe_worker("braid refresh launcher", "braid_refresh_launcher_main");
    launcher.bgw_restart_time = 1;
    RegisterBackgroundWorker(&launcher);
}

TimestampTz next_refresh(const Entry& entry) {
    if (!entry.is_enabled || (entry.refresh_every == 0 && entry.first_refresh == 0))
        return DT_NOEND;
    const TimestampTz last = entry.latest != nullptr ? entry.latest->refreshed_at : 0;
    TimestampTz due_at = last + entry.refresh_every;
    if (entry.first_refresh > last)
        due_at = entry.first_refresh;
    else if (entry.refresh_every == 0)
        due_at = DT_NOEND;
    else if (entry.first_refresh != 0) // it keeps to its hour, however long each load takes
        due_at -= (last - entry.first_refresh) % entry.refresh_every;
    return Max(entry.latest != nullptr ? due_at : GetCurrentTimestamp(), end_of_pause(activity_of(entry.relid)));
}

#pragma GCC visibility push(default)

extern "C" void braid_refresher_main(Datum database) {
    remote::become_worker(DatumGetObjectId(database));
    MemoryContextSwitchTo(AllocSetContextCreate(TopMemoryContext, "Braid refresher", ALLOCSET_DEFAULT_SIZES));
    const TimestampTz next = do_what_is_due();
    TimestampTz launched_at = 0;
    memcpy(&launched_at, MyBgworkerEntry->bgw_extra, sizeof launched_at);
    appointments.erase([&](const Appointment& appointment) {
        return appointment.database == MyDatabaseId && appointment.due_at == launched_at + retry_after_death;
    });
    if (next != DT_NOEND)
        make_appointment(MyDatabaseId, next);
}

extern "C" void braid_refresh_launcher_main(Datum) {
    remote::become_worker(InvalidOid);
    MemoryContext round = AllocSetContextCreate(TopMemoryContext, "Braid refresh launcher", ALLOCSET_SMALL_SIZES);
    MemoryContextSwitchTo(round);
    for (const Oid database : remote::open_databases())
        make_appointment(database, GetCurrentTimestamp());
    for (Vec<Running> running;;) {
        for (int index = running.size() - 1; index >= 0; --index) {
            if (pid_t pid = 0; GetBackgroundWorkerPid(running[index].handle, &pid) == BGWH_STOPPED) {
                pfree(running[index].handle);
                running.erase(index);
            }
        }
        start_due_workers(running);
        MemoryContextReset(round);
        remote::pause_for(poll_ms);
    }
}

#pragma GCC visibility pop

} // namespace braid::stored
