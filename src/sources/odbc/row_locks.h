// MariaDB and MySQL take FOR UPDATE on a table of any storage engine, and lock nothing in one without transactions.
#pragma once

#include "sources/odbc/link.h"

namespace braid::odbc {

// Throws unless the table's rows can be locked. Of a view, it judges the tables that the login may see it read.
void require_row_locks(Link& link, const LockedTable& table);

} // namespace braid::odbc
