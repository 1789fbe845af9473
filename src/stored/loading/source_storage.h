// A stored result's rows at a source. A load fills a new table there, and then the hub's foreign table is pointed at
// it. So a failure at any moment leaves the old rows in use, without two-phase commit. No name that a query may know is
// used again, so a slow query gets the rows that it planned on, or an error.
#pragma once

#include "stored/catalog/activity.h"
#include "stored/loading/storage.h"

namespace braid::stored {

// Raises an error if results cannot be stored on the server. Null: the connection's default.
Text default_schema_at(Oid server);

void replace_at_source(const Definition& definition, const Replacement& replacement, State& state);
void drop_at_source(Oid relid);

// When the table that the last load replaced may go; DT_NOEND if there is none. After a crash it is looked for again.
TimestampTz end_of_orphan(const State& state);
void drop_orphan(const State& state);

// If the load that made it did not commit. Only PostgreSQL takes back a CREATE TABLE by itself.
// The caller has locked the result, as another load might be filling a table of this name.
void drop_if_abandoned(const NewTable& table);

} // namespace braid::stored
