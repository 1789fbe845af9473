// Makes remote transactions end, and roll back to savepoints, when the hub's does.
#pragma once

namespace braid::remote {

// Called from _PG_init.
void watch_hub_writes();

// Call it before the current transaction uses a connection.
void follow_hub_transaction();

} // namespace braid::remote
