#include "stored/schedule/due_work.h"

#include "catalog/tables.h"
#include "pg/fixed_settings.h"
#include "pg/subtransaction.h"
#include "remote/connections/workers.h"
#include "stored/catalog/activity.h"
#include "stored/catalog/in_engine.h"
#include "stored/live/launch.h"
#include "stored/live/status.h"
#include "stored/loading/refresh.h"
#include "stored/loading/source_storage.h"
#include "stored/loading/sweep.h"

extern "C" {
#include <access/xlog.h>
#include <pgstat.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

constexpr int64 longest_pause = 10 * USECS_PER_MINUTE;
// A worker that is busy for longer is joined by another, which takes what else is due.
constexpr int64 relief_delay = USECS_PER_SEC / 2;
// For work that somebody else holds.
constexpr int64 retry_delay = USECS_PER_SEC;
constexpr int64 overdue_after = 2 * USECS_PER_SEC;
constexpr int most_loads_of_a_server = 3;

// After a failure: two seconds, then twice as long each time.
TimestampTz end_of_pause(const Activity& activity) {
    return activity.failures_in_a_row == 0
               ? DT_NOBEGIN
               : activity.failed_at + Min(USECS_PER_SEC << Min(activity.failures_in_a_row, 20), longest_pause);
}

bool has_schedule(const Entry& entry) {
    return entry.is_enabled && (entry.refresh_every != 0 || entry.first_refresh != 0);
}

// Loads that hang on one table or one server must leave workers for the others.
bool try_take_turn(const Entry& entry) {
    Meaning meaning{};
    const int level = NewGUCNestLevel();
    pg::set_locally("lock_timeout", "50ms");
    const ErrorData* error = pg::attempt([&] { meaning = meaning_of(entry, catalog::owner_of(entry.relid)); });
    AtEOXact_GUC(true, level);
    if (error != nullptr) // the load will meet any other error again, and record it
        return error->sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE;
    if (catalog::is_braid_table(entry.relid))
        meaning.servers.push_unique(catalog::remote_table(entry.relid)->server);
    // At least two, or one blocked load would stop all others of its server.
    const int turns_at_server = std::clamp(most_workers() - 1, 2, most_loads_of_a_server);
    const int turns_at_table = turns_at_server - 1;
    const Vec<Oid> tables = meaning.relations.where(catalog::is_braid_table);
    if (!tables.all([&](Oid table) { return try_lock_turn(table, turns_at_table); }))
        return false;
    return meaning.servers.all([&](Oid server) { return try_lock_turn(server, turns_at_server); });
}

// One pass over the database's work.
class Round {
public:
    TimestampTz run() {
        remote::in_transaction(live::summon_followers);
        remote::in_transaction([&] {
            live::finish_departures();
            if (!sweep_engine())
                come_again_by(GetCurrentTimestamp() + retry_delay);
        });
        Vec<Task> tasks;
        remote::in_transaction([&] {
            for (const Entry& entry : all_entries())
                tasks.push({entry.relid, next_refresh(entry), next_sweep(entry)});
        });
        for (const Task& task : tasks) {
            if (task.refresh_at <= GetCurrentTimestamp())
                refresh_on_schedule(task.relid);
            else if (task.sweep_at <= GetCurrentTimestamp())
                sweep(task.relid);
            else
                come_again_by(Min(task.refresh_at, task.sweep_at));
        }
        for (const Miss* miss : own_slots(misses))
            fill(*miss);
        for (const NewTable* table : own_slots(new_tables))
            clean_up(*table);
        return next_;
    }

private:
    struct Task {
        Oid relid;
        TimestampTz refresh_at;
        TimestampTz sweep_at;
    };

    static TimestampTz next_sweep(const Entry& entry) {
        if (entry.latest == nullptr)
            return DT_NOEND;
        return Max(end_of_orphan(*entry.latest), end_of_pause(activity_of(entry.relid)));
    }

    void come_again_by(TimestampTz time) { next_ = Min(next_, time); }

    // Locks the result, unless that would mean waiting.
    bool try_begin(Oid relid) {
        const Entry* entry = entry_for(relid);
        if ((entry != nullptr && !try_take_turn(*entry)) || !try_lock_changes(relid)) {
            come_again_by(GetCurrentTimestamp() + retry_delay);
            return false;
        }
        come_again_by(GetCurrentTimestamp()); // the work changes what is due
        make_appointment(MyDatabaseId, GetCurrentTimestamp() + relief_delay);
        return true;
    }

    // Runs `work` in a transaction of its own, whose commit may fail too. It gets null for a result that is gone.
    template <typename Work> bool attend(Oid relid, Text what, Work work) {
        const TimestampTz started_at = GetCurrentTimestamp();
        pgstat_report_activity(STATE_RUNNING, what);
        SetCurrentStatementStartTimestamp();
        const bool has_committed = remote::in_transaction([&] {
            if (try_begin(relid))
                work(entry_for(relid));
        });
        if (has_committed)
            return true;
        come_again_by(GetCurrentTimestamp() + retry_delay);
        if (activity_of(relid).failed_at < started_at)
            record_failure(relid, concat("could not finish ", what, "; the server log says why"));
        return false;
    }

    void refresh_on_schedule(Oid relid) {
        attend(relid, "refreshing a stored result", [](const Entry* entry) {
            if (entry != nullptr && next_refresh(*entry) <= GetCurrentTimestamp())
                refresh(*entry, {}, true);
        });
    }

    void sweep(Oid relid) {
        int64 generation = 0;
        const bool has_committed = attend(relid, "dropping replaced rows", [&](const Entry* entry) {
            if (entry == nullptr || next_sweep(*entry) > GetCurrentTimestamp())
                return;
            generation = entry->latest->generation;
            as_role(catalog::owner_of(relid), [&] { drop_orphan(*entry->latest); });
        });
        if (has_committed && generation != 0)
            change_activity(relid, [&](Activity& activity) { activity.swept_generation = generation; });
    }

    void fill(const Miss& miss) {
        if (end_of_pause(activity_of(miss.relid)) > GetCurrentTimestamp()) {
            take_slot(misses, miss);
            return;
        }
        attend(miss.relid, "filling a partial cache", [&](const Entry* entry) {
            if (!take_slot(misses, miss) || entry == nullptr)
                return;
            if (entry->kind == Kind::partial_cache && entry->is_enabled && entry->latest != nullptr)
                refresh(*entry, {.condition = expr_of(stringToNode(miss.condition))}, true);
        });
    }

    void clean_up(const NewTable& table) {
        remote::in_transaction([&] {
            if (try_begin(table.relid) && take_slot(new_tables, table))
                drop_if_abandoned(table);
        });
    }

    TimestampTz next_ = DT_NOEND;
};

TimestampTz waiting_since(const Entry& entry) {
    TimestampTz since = next_refresh(entry);
    for (const Miss* miss : own_slots(misses))
        if (miss->relid == entry.relid)
            since = Min(since, miss->missed_at);
    return since;
}

} // namespace

// A copy of a hub, which may be half restored yet, touches no source until its owner has refreshed the result there.
TimestampTz next_refresh(const Entry& entry) {
    if (entry.is_enabled && entry.latest != nullptr && is_lost(*entry.latest))
        return Max(lost_at(*entry.latest), end_of_pause(activity_of(entry.relid)));
    if (entry.is_live)
        return Max(live::next_load(entry), end_of_pause(activity_of(entry.relid)));
    if (!has_schedule(entry) || entry.latest == nullptr)
        return DT_NOEND;
    const TimestampTz last = entry.latest->refreshed_at;
    TimestampTz due_at = last + entry.refresh_every;
    if (entry.first_refresh > last)
        due_at = entry.first_refresh;
    else if (entry.refresh_every == 0)
        due_at = DT_NOEND;
    else if (entry.first_refresh != 0) // it keeps to its hour, however long each load takes
        due_at -= (last - entry.first_refresh) % entry.refresh_every;
    return Max(due_at, end_of_pause(activity_of(entry.relid)));
}

Text why_unattended(const Entry& entry) {
    if (RecoveryInProgress())
        return nullptr;
    if (has_schedule(entry) && entry.latest == nullptr)
        return "it was restored or copied, so its schedule waits until you call braid.refresh";
    if (waiting_since(entry) > GetCurrentTimestamp() - overdue_after || is_being_changed(entry.relid))
        return nullptr;
    if (!appointments.is_shared())
        return "no background worker refreshes it: add braid_fdw to shared_preload_libraries";
    return "its load waits for a background worker: look for a blocked one in braid.progress, or raise "
           "max_worker_processes";
}

TimestampTz do_what_is_due() {
    return Round().run();
}

int most_workers() {
    // Braid's two launchers, its resolver and PostgreSQL's own launcher take a slot each.
    constexpr int other_workers = 4;
    return Max(max_worker_processes - other_workers, 2);
}

} // namespace braid::stored
