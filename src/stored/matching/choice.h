// Which summaries and caches one planning of a query may use, and what it made of them.
#pragma once

#include "pg/memo_table.h"
#include "query/rel.h"

extern "C" {
#include <datatype/timestamp.h>
}

namespace braid {

namespace stored {
struct Candidate;
}

struct StoredUse {
    Oid relid;
    int64 version;         // of its state
    TimestampTz loaded_at; // of the oldest rows used
};

// Why a result that came near was not used.
struct StoredRefusal {
    Oid relid;
    Text reason;
    Expr* missed_rows; // of a partial cache: a condition on its columns that would have covered the query; or null
};

struct StoredChoice {
    bool allows_summaries = true;
    Oid preferred = InvalidOid;     // tried before all others
    bool is_only_estimated = false; // the plan will not run, so no source may be contacted for it

    Vec<StoredUse> uses;
    Vec<StoredRefusal> refusals;
    Vec<Oid> obstructed; // those that no query could have used
    Vec<Oid> rivals;     // others that could have answered too
    bool uses_summary = false;
    bool adds_live_rows = false; // a summary answers for only some rows

    Memo<const stored::Candidate*> candidates; // by OID
    Memo<Rel*> expansions;                     // of tables into their partitions, by address
};

} // namespace braid
