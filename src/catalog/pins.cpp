#include "catalog/pins.h"

#include "catalog/tables.h"

extern "C" {
#include <foreign/foreign.h>
#include <utils/plancache.h>
#include <utils/timestamp.h>
}

namespace braid::catalog {
namespace {

struct Pin {
    Oid relid;
    TimestampTz made_at;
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

} // namespace

void pin(Oid relid) {
    if (pin_of(relid) != nullptr)
        return;
    const List* options = is_braid_table(relid) ? GetForeignTable(relid)->options : NIL;
    MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
    if (pins == nullptr) {
        pins = make<Vec<Pin>>();
        MemoryContextRegisterResetCallback(TopTransactionContext, make<MemoryContextCallback>(end_pins));
    }
    pins->push({relid, GetCurrentTimestamp(), deep_copy(options)});
    MemoryContextSwitchTo(caller);
}

void unpin(Oid relid) {
    if (const Pin* one = pin_of(relid))
        pins->erase(static_cast<int>(one - pins->begin()));
}

std::optional<TimestampTz> pinned_at(Oid relid) {
    const Pin* one = pin_of(relid);
    return one != nullptr ? std::optional(one->made_at) : std::nullopt;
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
