// A transaction with one snapshot must find a stored result as it first read it, though another session's load gives
// the foreign table other options, which catalogs show at once. So the transaction pins the result until it ends.
#pragma once

#include <optional>

#include "pg/nodes.h"

extern "C" {
#include <datatype/timestamp.h>
}

namespace braid::catalog {

// Takes any relation, and locks it until the transaction ends. The first pin counts.
void pin(Oid relid, TimestampTz oldest_load);
void unpin(Oid relid);
bool is_pinned(Oid relid);

// Rows that were loaded at this time or later stay fresh enough. Nothing without a pin.
std::optional<TimestampTz> oldest_pinned_load(Oid relid);

// A foreign table's options as this transaction sees them. Clears `may_keep` if they are not the latest.
List* visible_options(Oid relid, bool& may_keep);

} // namespace braid::catalog
