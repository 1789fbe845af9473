// What Braid's background workers have in common.
#pragma once

#include "pg/text.h"

extern "C" {
#include <access/xact.h>
#include <postmaster/bgworker.h>
#include <utils/snapmgr.h>
}

namespace braid::remote {

BackgroundWorker describe_worker(Text name, Text function);
void become_worker(Oid database);
void pause_for(long milliseconds);
Vec<Oid> open_databases();

// What `body` allocates lives in the caller's context. An error is logged, and gives false.
template <typename Body> bool in_transaction(Body body) {
    MemoryContext caller = CurrentMemoryContext;
    volatile bool succeeded = true;
    PG_TRY();
    {
        StartTransactionCommand();
        PushActiveSnapshot(GetTransactionSnapshot());
        MemoryContextSwitchTo(caller);
        body();
        PopActiveSnapshot();
        CommitTransactionCommand();
    }
    PG_CATCH();
    {
        HOLD_INTERRUPTS();
        EmitErrorReport();
        AbortOutOfAnyTransaction();
        FlushErrorState();
        RESUME_INTERRUPTS();
        succeeded = false;
    }
    PG_END_TRY();
    MemoryContextSwitchTo(caller);
    return succeeded;
}

} // namespace braid::remote
