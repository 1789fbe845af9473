// Reads a large table as several parts at once, on connections that share a snapshot. The driver cuts the parts.
// These functions raise PostgreSQL's errors.
#pragma once

#include "remote/driver.h"

namespace braid::remote {

// Statements that together cover the table whatever its size; empty if it is better read whole.
Vec<Statement> split_scan(Endpoint endpoint, const Statement& statement);

// Below this share of the table an index may serve the scan, and every part would walk all of it.
inline constexpr double least_share_of_table = 0.25;

// How many parts pay. `default_workers` stands in for the server's option; `running` of them are at work already.
int64 count_parts(Endpoint endpoint, const Statement& statement, int64 default_workers, int64 running);

} // namespace braid::remote
