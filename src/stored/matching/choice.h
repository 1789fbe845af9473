// Which summaries and caches one planning of a query may use, and what it made of them.
#pragma once

#include "pg/memo_table.h"
#include "query/workspace.h"
#include "stored/catalog/registry.h"

extern "C" {
#include <datatype/timestamp.h>
}

namespace braid::stored {

struct Candidate;

struct StoredUse {
    Oid relid;
    int64 version;         // of its state
    TimestampTz loaded_at; // of the oldest rows used
};

inline constexpr Text sources_are_quicker = "the sources are estimated to be quicker";
inline constexpr Text too_old = "it is older than its max_staleness";

// Why a result that came near was not used.
struct StoredRefusal {
    Oid relid;
    Text reason;
    Expr* missed_rows; // of a partial cache: a condition on its columns that would have covered the query; or null
};

enum class EngineCaches { unless_lookup, always, never };

struct StoredChoice {
    bool allows_summaries = true;
    Oid preferred = InvalidOid;                               // tried before all others
    EngineCaches engine_caches = EngineCaches::unless_lookup; // becomes one of the others before any is read

    Vec<StoredUse> uses;
    Vec<StoredRefusal> refusals;
    Vec<Oid> obstructed;    // those that no query could have used
    Vec<Oid> rivals;        // others that could have answered too
    Vec<Oid> direct_tables; // the foreign tables that the plan reads besides
    double time = 0;        // estimated, in milliseconds
    bool uses_summary = false;
    bool adds_live_rows = false; // a summary answers for only some rows
    int spared_caches = 0;       // reads of those in the engine that were left to the sources
    bool is_key_lookup = false;  // of one table, at a source that is surely quicker

    Memo<const Candidate*> candidates; // by OID
    Memo<Rel*> expansions;             // of tables into their partitions, by address
};

inline StoredChoice& current_choice() {
    return attached_to<StoredChoice>(workspace);
}

// To be called before a query is lifted into the current workspace.
inline void begin_choice(const StoredChoice& given) {
    current_choice() = given;
    workspace->keeps_view = is_cached;
}

} // namespace braid::stored
