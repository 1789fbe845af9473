// Reads a plain scan from MariaDB in ranges of an index, as its driver holds each result in memory.
#pragma once

#include "drivers/odbc/link.h"

namespace braid::odbc {

// The link's transaction must give all its statements one snapshot. With no index and no key, all is read at once.
void read_in_key_ranges(Link& link, const std::string& sql, const PlainScan& scan);

} // namespace braid::odbc
