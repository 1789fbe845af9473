#include "stored/live/launch.h"

#include "catalog/source_kind.h"
#include "catalog/tables.h"
#include "remote/connections/workers.h"
#include "stored/catalog/activity.h"
#include "stored/catalog/in_engine.h"
#include "stored/live/board.h"
#include "stored/live/branches.h"
#include "stored/live/origins.h"
#include "stored/live/status.h"

extern "C" {
#include <catalog/objectaccess.h>
#include <catalog/pg_database_d.h>
#include <foreign/foreign.h>
#include <utils/timestamp.h>
}

namespace braid::stored::live {
namespace {

constexpr int64 relaunch_delay = USECS_PER_SEC / 2;
constexpr int64 patience_with_leaving = 4 * USECS_PER_SEC;

object_access_hook_type next_access = nullptr;

Vec<FollowerSlot> followers_in(Oid database) {
    Vec<FollowerSlot> found;
    followers.each([&](const FollowerSlot& slot) {
        if (slot.database == database)
            found.push(slot);
    });
    return found;
}

void warn_of(const FollowerSlot& follower) {
    ereport(WARNING, errmsg("a replication slot and a publication may remain on server \"%s\"", follower.server_name),
            errdetail("The hub has no connection to it that could remove them."),
            errhint("If they are still there later, run there: %s", follower.removal));
}

// DROP DATABASE would fail for their connections, or with FORCE end them before they have cleared up.
void dismiss_followers(Oid database) {
    followers.change_each([&](FollowerSlot& slot) { slot.must_leave |= slot.database == database; });
    const TimestampTz deadline = GetCurrentTimestamp() + patience_with_leaving;
    const auto can_leave = [](const FollowerSlot& slot) { return slot.pid != 0 && !slot.is_cut_off; };
    while (followers_in(database).any(can_leave) && GetCurrentTimestamp() < deadline)
        remote::pause_for(10);
    for (const FollowerSlot& follower : followers_in(database)) {
        warn_of(follower);
        if (follower.pid != 0)
            kill(follower.pid, SIGTERM);
    }
    followers.erase([&](const FollowerSlot& slot) { return slot.database == database; });
    feeds.erase([&](const FeedSlot& slot) { return slot.database == database; });
}

void watch_drops(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
    if (access == OAT_DROP && catalog == DatabaseRelationId && object != MyDatabaseId &&
        !followers_in(object).empty()) {
        dismiss_followers(object);
        make_appointment(object, GetCurrentTimestamp() + 10 * USECS_PER_SEC); // should the drop fail
    }
    if (next_access != nullptr)
        next_access(access, catalog, object, part, argument);
}

Text removal_by(const changes::Protocol& protocol, Endpoint source) {
    const Text name = follower_name(source);
    return pg::entry([&] {
        const std::string sql = protocol.removal(name);
        return pg::call([&] { return pstrdup(sql.c_str()); });
    });
}

void warn_of_dropped_server(Endpoint source) {
    for (const catalog::SourceKind* kind : catalog::all_kinds())
        if (kind->changes != nullptr)
            ereport(WARNING, errmsg("a replication slot and a publication may remain on a server that was dropped"),
                    errdetail("The hub stopped before it had removed them."),
                    errhint("Find the source that has them, and run there: %s", removal_by(*kind->changes, source)));
}

void summon(Endpoint source) {
    const Text server_name = GetForeignServer(source.server)->servername;
    const Text removal = removal_by(*pg::entry([&] { return &protocol_of(source.server); }), source);
    followers.change([&](const FollowerSlot& slot) { return slot.database == MyDatabaseId && slot.source == source; },
                     [](const FollowerSlot& slot) { return slot.pid; },
                     [&](FollowerSlot& slot) {
                         slot.database = MyDatabaseId;
                         slot.source = source;
                         strlcpy(slot.server_name, server_name, sizeof slot.server_name);
                         strlcpy(slot.removal, removal, sizeof slot.removal);
                         ++slot.summons;
                     });
}

} // namespace

void install() {
    request_board();
    next_access = std::exchange(object_access_hook, watch_drops);
}

void summon_followers() {
    for (const Endpoint source : followed_sources())
        summon(source);
}

void finish_departures() {
    if (!engine().is_in_use())
        return;
    // These come first, as a follower drops its table before it gives up its place.
    const Vec<Endpoint> attended = followers_in(MyDatabaseId).map([](const FollowerSlot& slot) { return slot.source; });
    for (const Text table : engine().table_names()) {
        const std::optional<OriginsOwner> owner = owner_of_origins(table);
        if (!owner || !same_text(table, follower_name(owner->source)))
            continue;
        // A table that its follower cannot have made is from before the hub started, and so is a slot at the source.
        change_follower(owner->source, [](FollowerSlot& slot) { slot.is_cut_off |= !slot.has_connected; });
        if (attended.contains(owner->source))
            continue;
        if (catalog::all_servers().contains(owner->source.server)) {
            summon(owner->source);
        } else {
            warn_of_dropped_server(owner->source);
            drop_origins(owner->source);
        }
    }
}

void start_followers() {
    const TimestampTz now = GetCurrentTimestamp();
    Vec<FollowerSlot> due;
    followers.change_each([&](FollowerSlot& slot) {
        if (slot.pid != 0 || slot.must_leave || now < slot.launched_at + relaunch_delay)
            return;
        slot.launched_at = now;
        due.push(slot);
    });
    for (const FollowerSlot& follower : due) {
        if (!remote::open_databases().contains(follower.database)) {
            followers.erase(
                [&](const FollowerSlot& slot) { return slot.database == follower.database && slot.pid == 0; });
            continue;
        }
        BackgroundWorker worker = remote::describe_worker("braid follower", "braid_follower_main");
        worker.bgw_main_arg = ObjectIdGetDatum(follower.database);
        memcpy(worker.bgw_extra, &follower.source, sizeof follower.source);
        if (!RegisterDynamicBackgroundWorker(&worker, nullptr)) // braid.stored tells that there is no room
            followers.change_each([&](FollowerSlot& slot) {
                slot.is_cut_off |= slot.database == follower.database && slot.source == follower.source;
            });
    }
}

void warn_of_remains() {
    for (const FollowerSlot& follower : followers_in(MyDatabaseId))
        if (follower.is_cut_off && !followed_sources().contains(follower.source))
            warn_of(follower);
}

} // namespace braid::stored::live
