#include "remote/transactions/open_queries.h"

extern "C" {
#include <utils/resowner.h>
}

namespace braid::remote {
namespace {

// A cursor that fails under a savepoint keeps its memory, but its snapshot is freed.
void forget_snapshots(ResourceReleasePhase phase, bool /*is_commit*/, bool /*is_top_level*/, void* /*argument*/) {
    if (phase != RESOURCE_RELEASE_BEFORE_LOCKS)
        return;
    for (OpenQuery* query : OpenQueries::all())
        if (query->owner == CurrentResourceOwner)
            query->snapshot = nullptr;
}

} // namespace

void add_open_query(OpenQuery* query) {
    static bool is_watching = false;
    if (!std::exchange(is_watching, true))
        RegisterResourceReleaseCallback(forget_snapshots, nullptr);
    query->lost_snapshots.reserve(1); // so that it grows in this context
    query->owner = CurrentResourceOwner;
    OpenQueries::add(query, CurrentMemoryContext);
}

} // namespace braid::remote
