// A stored result's rows at a source. It has two tables there, in turns: a load fills the one that no query reads,
// and then the hub's foreign table is pointed at it. So a failure at any moment leaves the old rows in use, without
// two-phase commit.
#pragma once

#include "commands/stored/storage.h"

namespace braid::stored {

// Raises an error if results cannot be stored on the server. Null: the connection's default.
Text default_schema_at(Oid server);

void replace_at_source(const Definition& definition, const Replacement& replacement, State& state);
void drop_at_source(Oid relid);

// When the table that the last load replaced may go; DT_NOEND if there is none. After a crash it is looked for again.
TimestampTz end_of_orphan(const State& state);
void drop_orphan(Oid relid);

// Only PostgreSQL takes back a CREATE TABLE by itself. Raises no error of the source's.
void drop_after_failed_load(Oid relid);

} // namespace braid::stored
