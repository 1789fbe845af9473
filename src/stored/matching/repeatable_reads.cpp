#include "stored/matching/repeatable_reads.h"

#include "catalog/pins.h"

extern "C" {
#include <access/xact.h>
#include <utils/timestamp.h>
}

namespace braid::stored {

void pin_if_repeatable(const StoredUse& use) {
    const Entry* entry = IsolationUsesXactSnapshot() ? entry_for(use.relid) : nullptr;
    if (entry == nullptr || entry->is_live)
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

} // namespace braid::stored
