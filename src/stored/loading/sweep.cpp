#include "stored/loading/sweep.h"

#include "stored/catalog/activity.h"
#include "stored/catalog/in_engine.h"
#include "stored/live/origins.h"

extern "C" {
#include <access/xact.h>
#include <catalog/objectaccess.h>
#include <catalog/pg_database_d.h>
#include <utils/syscache.h>
}

namespace braid::stored {
namespace {

object_access_hook_type next_access = nullptr;

void watch_drops(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
    if (access == OAT_DROP && catalog == DatabaseRelationId && engine().is_in_use())
        wake_scheduler_at_commit();
    if (next_access != nullptr)
        next_access(access, catalog, object, part, argument);
}

bool is_named_by_state(Text table, Oid relid) {
    const State* state = read_state(relid);
    return state != nullptr && (same_text(table, state->location) || same_text(table, state->replaced));
}

bool is_dropped(Oid database) {
    return !SearchSysCacheExists1(DATABASEOID, ObjectIdGetDatum(database));
}

bool is_origins_of_dropped_database(Text table) {
    const std::optional<live::OriginsOwner> owner = live::owner_of_origins(table);
    return owner && is_dropped(owner->database);
}

} // namespace

bool sweep_engine() {
    if (TransactionIdIsValid(GetTopTransactionIdIfAny()))
        return true;
    // A state is committed after its table, so these are read before the tables are listed.
    Vec<const State*> states;
    for (const State* state : read_states())
        if (is_in_engine(state->relid))
            states.push(state);
    const Vec<Text> tables = engine().is_in_use() ? engine().table_names() : Vec<Text>();
    are_among(tables, states);

    bool is_done = true;
    const Vec<Text> abandoned = tables.where([&](Text table) {
        const std::optional<catalog::TableHolder> holder = catalog::holder_of(table);
        if (!holder)
            return is_origins_of_dropped_database(table);
        if (holder->database != MyDatabaseId)
            return is_dropped(holder->database);
        const bool is_busy = is_being_changed(holder->relid); // asked first, as a load may commit in between
        if (is_named_by_state(table, holder->relid))
            return false;
        is_done = is_done && !is_busy;
        return !is_busy;
    });
    if (!abandoned.empty())
        engine().drop(abandoned);
    return is_done;
}

void sweep_after_dropped_databases() {
    next_access = std::exchange(object_access_hook, watch_drops);
}

} // namespace braid::stored
