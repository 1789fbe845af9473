// What a background worker does in one database: refreshes on schedule, fills partial caches, and drops the tables
// that loads leave behind. Several may be at work at once, and none waits for another.
#pragma once

#include "stored/catalog/registry.h"

namespace braid::stored {

// DT_NOEND if none is planned.
TimestampTz next_refresh(const Entry& entry);

// Why the result's schedule is not kept, or its missed rows are not loaded; null if nothing is amiss.
Text why_unattended(const Entry& entry);

// Returns when to come again.
TimestampTz do_what_is_due();

// For all databases together.
int most_workers();

} // namespace braid::stored
