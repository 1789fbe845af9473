// Prepared transactions that this database's sessions have left on sources. These functions raise PostgreSQL's errors.
#pragma once

#include "pg/text.h"

namespace braid::remote {

// Makes the hub's transaction fit to be the decision. Returns how its prepared transactions' names begin.
Text begin_two_phase_commit();

// Whether this database has ever begun one.
bool has_used_two_phase_commit();

enum class Outcome { commit, rollback, unknown };

struct InDoubt {
    Oid server;
    Text name;         // null if the server could not be asked
    int64 prepared_at; // a TimestampTz, or 0
    Outcome outcome;
    Text problem; // null if nothing stands in the way
};

// Asks every source that may have some.
Vec<InDoubt> list_in_doubt();

// Finishes what it can on one server, and returns what is left. Adds to `finished`.
Vec<InDoubt> resolve_in_doubt(Oid server, int& finished);

// Those whose drivers can prepare a transaction.
Vec<Oid> two_phase_servers();

} // namespace braid::remote
