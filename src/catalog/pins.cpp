#include "catalog/pins.h"

#include "catalog/tables.h"

extern "C" {
#include <foreign/foreign.h>
#include <storage/lmgr.h>
#include <utils/plancache.h>
#include <utils/resowner.h>
}

namespace braid::catalog {
namespace {

struct Pin {
    Oid relid;
    TimestampTz oldest_load;
    List* options;
};

Vec<Pin>* pins = nullptr; // in the transaction's memory
bool has_shown_old_options = false;

void end_pins(void* /*unused*/) {
    pins = nullptr;
    // Their invalidation has come and gone, so nothing else would end the plans that were made with them.
    if (std::exchange(has_shown_old_options, false))
        ResetPlanCache();
}

const Pin* pin_of(Oid relid) {
    if (pins != nullptr)
        for (const Pin& one : *pins)
            if (one.relid == relid)
                return &one;
    return nullptr;
}

// A rollback to a savepoint would otherwise let another session drop the relation. An abort restores the owner.
void lock_beyond_savepoints(Oid relid) {
    ResourceOwner caller = std::exchange(CurrentResourceOwner, TopTransactionResourceOwner);
    LockRelationOid(relid, AccessShareLock);
    CurrentResourceOwner = caller;
}

} // namespace

void pin(Oid relid, TimestampTz oldest_load) {
    if (pin_of(relid) != nullptr)
        return;
    const List* options = is_braid_table(relid) ? GetForeignTable(relid)->options : NIL;
    lock_beyond_savepoints(relid);
    MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
    if (pins == nullptr) {
        pins = make<Vec<Pin>>();
        MemoryContextRegisterResetCallback(TopTransactionContext, make<MemoryContextCallback>(end_pins));
    }
    pins->push({relid, oldest_load, deep_copy(options)});
    MemoryContextSwitchTo(caller);
}

void unpin(Oid relid) {
    if (const Pin* one = pin_of(relid))
        pins->erase(static_cast<int>(one - pins->begin()));
}

bool is_pinned(Oid relid) {
    return pin_of(relid) != nullptr;
}

std::optional<TimestampTz> oldest_pinned_load(Oid relid) {
    const Pin* one = pin_of(relid);
    return one != nullptr ? std::optional(one->oldest_load) : std::nullopt;
}

List* visible_options(Oid relid, bool& may_keep) {
    List* latest = GetForeignTable(relid)->options;
    const Pin* one = pin_of(relid);
    if (one == nullptr || equal(one->options, latest))
        return latest;
    may_keep = false;
    has_shown_old_options = true;
    return deep_copy(one->options);
}

} // namespace braid::catalog
