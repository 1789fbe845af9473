// Splits a scan at MariaDB by the whole number that leads the primary key. Only InnoDB's tables have snapshots.
#pragma once

#include "catalog/tables.h"
#include "remote/remote.h"

namespace braid::odbc {

// See Driver::split_scan.
Vec<remote::Statement> split_by_keys(remote::Endpoint endpoint, const remote::Statement& statement,
                                     const catalog::RemoteTable& table);

} // namespace braid::odbc
