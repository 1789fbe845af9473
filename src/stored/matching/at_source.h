// What only a source can tell of a stored result. A source that fails to answer raises no error here.
#pragma once

#include "stored/catalog/meaning.h"
#include "stored/catalog/state.h"

namespace braid::stored {

// Whether this transaction's writes to sources may have changed the query's rows. A trigger, a cascade or a view
// there can carry a write from one table to another, so only a PostgreSQL source can rule that out.
bool may_have_changed_at_source(const Meaning& meaning);

// A PostgreSQL source computes its views under the time zone and the styles of the hub's session.
bool may_follow_settings_at_source(const Meaning& meaning);

// Whether this transaction reads the result's server under a snapshot that may be older than the load.
// Its table would then seem empty, or lack some rows.
bool may_be_newer_than_snapshot(const State& state);

// Whether the result's table can be read; always so on the hub. Its server may be down, or have lost it.
bool is_readable(const State& state);

// Whether that was found not to be so a moment ago. Contacts nothing.
bool was_unreadable(const State& state);

} // namespace braid::stored
