#include "stored/matching/repeatable_reads.h"

#include "catalog/pins.h"

extern "C" {
#include <access/xact.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

List* passed_over = NIL; // in the transaction's memory

const Entry* entry_if_repeatable(Oid relid) {
    const Entry* entry = IsolationUsesXactSnapshot() ? entry_for(relid) : nullptr;
    return entry != nullptr && !entry->is_live ? entry : nullptr;
}

} // namespace

void pin_if_repeatable(const StoredUse& use) {
    const Entry* entry = entry_if_repeatable(use.relid);
    if (entry == nullptr)
        return;
    // The rows may have grown too old while the engine worked on them.
    catalog::pin(use.relid, Min(use.loaded_at, GetCurrentTimestamp() - entry->max_staleness));
}

void refuse_if_pinned(Oid relid, Text reason) {
    const Entry* entry = catalog::is_pinned(relid) ? entry_for(relid) : nullptr;
    if (entry != nullptr)
        ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
                errmsg("could not read %s \"%s\" again: %s", entry->noun(), entry->name, reason),
                errdetail("This transaction has read it, and the sources may have newer rows."),
                errhint("Run the transaction again."));
}

void pass_over_if_repeatable(Oid relid) {
    if (entry_if_repeatable(relid) == nullptr || catalog::is_pinned(relid))
        return;
    MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
    if (passed_over == NIL) {
        const auto forget_all = [](void* /*unused*/) { passed_over = NIL; };
        MemoryContextRegisterResetCallback(TopTransactionContext, make<MemoryContextCallback>(forget_all));
    }
    passed_over = list_append_unique_oid(passed_over, relid);
    MemoryContextSwitchTo(caller);
}

bool was_passed_over(Oid relid) {
    return list_member_oid(passed_over, relid);
}

void forget_reads_of(Oid relid) {
    catalog::unpin(relid);
    passed_over = list_delete_oid(passed_over, relid);
}

} // namespace braid::stored
