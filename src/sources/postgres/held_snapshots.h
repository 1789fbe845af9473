// Reading as of an earlier moment of the transaction, whatever it has written and others have committed since.
//
// A cursor keeps the snapshot and the command id of its DECLARE, and ts_rewrite runs a query that it is given as text
// under the snapshot of its caller. So a cursor that calls ts_rewrite for each row can run any later read as of its own
// beginning. The read and its rows pass through settings of the transaction. This creates nothing at the source, needs
// no privilege, works behind a pooler, and unlike an exported snapshot leaves the transaction fit to be prepared.
//
// The source has to gather all the rows first. So while nothing has changed, the read is simply sent as it is.
#pragma once

#include "sources/postgres/source.h"

namespace braid::libpq {

// These add to the flight.
void hold_snapshot(Source& source, const std::string& name);
void release_snapshot(Source& source, const std::string& name);

// The handler gets each row as one field, for add_packed_rows.
void read_in_held_snapshot(Source& source, const std::string& name, const std::string& sql, const Handler& on_result,
                           const Handler& on_rows);

// Throws if a row has other types than the work expects.
void add_packed_rows(const PGresult* result, const Work& work, remote::Request& request);

// An SQL condition: nobody has committed anything since the snapshot was taken.
std::string is_still_current(const std::string& name);

} // namespace braid::libpq
