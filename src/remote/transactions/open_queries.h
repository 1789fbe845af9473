// The hub's queries that have started and not ended, and what each may still ask of the sources.
// This is only a description: nothing here can run a query's plan.
#pragma once

#include "pg/registry.h"
#include "remote/remote.h"

struct ResourceOwnerData;
struct SnapshotData;

namespace braid::remote {

struct PlannedRead {
    Endpoint endpoint;
    const Statement* statement;
};

struct OpenQuery {
    SnapshotData* snapshot;   // which the queries of its stable functions share; null once it has failed
    ResourceOwnerData* owner; // of that snapshot
    Vec<PlannedRead> reads;
    bool reads_later; // it may send a read after it has started: a lookup, or the query of a function
    bool writes;
    bool may_pause;                // it belongs to a cursor
    bool starts_statements;        // it calls a volatile function, whose queries want snapshots of their own
    bool is_opened_cursor = false; // its user has been told that it is open, and so knows which commits came later
    Vec<Oid> lost_snapshots = {};  // the servers whose transaction a later statement has had to end
};

using OpenQueries = pg::Registry<OpenQuery>;

// The query is listed for as long as the current memory context lasts.
void add_open_query(OpenQuery* query);

// Those that make up one hub statement.
template <typename Test> bool any_query_with(const SnapshotData* snapshot, Test test) {
    return snapshot != nullptr &&
           OpenQueries::all().any([&](const OpenQuery* query) { return query->snapshot == snapshot && test(*query); });
}

} // namespace braid::remote
