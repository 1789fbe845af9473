#include "stored/catalog/activity.h"

extern "C" {
#include <access/xact.h>
#include <utils/timestamp.h>
}

namespace braid::stored {

Activity activity_of(Oid relid) {
    Activity found{};
    activities.each([&](const Activity& slot) {
        if (slot.relid == relid && slot.database == MyDatabaseId)
            found = slot;
    });
    return found;
}

void forget_activity(Oid relid) {
    activities.erase([&](const Activity& slot) { return slot.relid == relid && slot.database == MyDatabaseId; });
}

void record_miss(Oid relid, Text condition) {
    if (strlen(condition) >= sizeof(Miss::condition) || !misses.is_shared())
        return;
    const TimestampTz now = GetCurrentTimestamp();
    misses.change(
        [&](const Miss& slot) {
            return slot.relid == relid && slot.database == MyDatabaseId && same_text(slot.condition, condition);
        },
        [](const Miss&) { return 0; },
        [&](Miss& slot) {
            if (slot.missed_at == 0)
                slot.missed_at = now;
            slot.database = MyDatabaseId;
            slot.relid = relid;
            strlcpy(slot.condition, condition, sizeof slot.condition);
        });
    make_appointment(MyDatabaseId, now);
}

void make_appointment(Oid database, TimestampTz due_at) {
    appointments.change([&](const Appointment& slot) { return slot.database == database; },
                        [](const Appointment& slot) { return -slot.due_at; },
                        [&](Appointment& slot) {
                            slot.due_at = slot.database == database ? Min(slot.due_at, due_at) : due_at;
                            slot.database = database;
                        });
}

void wake_scheduler_at_commit() {
    static bool is_wanted = false;
    static bool is_registered = false;
    const auto on_event = [](XactEvent event, void*) {
        if (!is_wanted || (event != XACT_EVENT_COMMIT && event != XACT_EVENT_ABORT))
            return;
        is_wanted = false;
        make_appointment(MyDatabaseId, GetCurrentTimestamp());
    };
    if (!is_registered)
        RegisterXactCallback(on_event, nullptr);
    is_registered = true;
    is_wanted = true;
}

} // namespace braid::stored
