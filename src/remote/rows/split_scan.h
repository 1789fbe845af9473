// Reads a large table as several ranges of pages or keys at once. One backend encodes about 1.5 million rows a second,
// and the hub decodes five times that; parallel workers do not help, as their leader still encodes every row.
#pragma once

#include "remote/driver.h"

namespace braid::remote {

// Statements that together cover the table whatever its size; empty if it is better read whole.
// Asks the source how large the table is and how busy it is. Raises PostgreSQL's errors.
Vec<Statement> split_scan(Endpoint endpoint, const Statement& statement);

} // namespace braid::remote
