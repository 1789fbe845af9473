// Splits a scan into ranges of the table's pages. One backend encodes about 1.5 million rows a second, and the hub
// decodes five times that. Parallel workers do not help, as their leader still encodes every row.
#pragma once

#include "catalog/tables.h"
#include "remote/remote.h"

namespace braid::libpq {

// See Driver::split_scan.
Vec<remote::Statement> split_by_pages(remote::Endpoint endpoint, const remote::Statement& statement,
                                      const catalog::RemoteTable& table);

} // namespace braid::libpq
