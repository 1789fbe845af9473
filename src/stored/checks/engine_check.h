// Whether the engine answers a statement that reads stored results there. If not, the sources can still take over.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

extern "C" {
#include <executor/execdesc.h>
}

namespace braid::stored {

// Whether the statement's executor may be started and then thrown away.
bool may_start_in_vain(Query* statement);

// Before the executor starts: whether the engine has these results' tables.
bool has_tables_of(const Vec<Oid>& results, Snapshot snapshot);

// Once it has started: waits until each fragment that reads one of them has a row or has ended. False if one has failed
// for another reason than its values.
bool answers_for(const Vec<Oid>& results, const QueryDesc* query);

// Whether any fragment has had a row from the engine, or has ended there. The statement then has its snapshot.
bool has_answer_from_engine(const QueryDesc* query);

} // namespace braid::stored
