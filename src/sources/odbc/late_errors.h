// MySQL's driver, when it streams, takes an error that comes after the result's description for the end of the rows.
// So a second statement travels with the first. The source runs it only if the first has succeeded.
#pragma once

#include "sources/odbc/handle.h"

namespace braid::odbc {

std::string with_end_mark(std::string sql);

// Whether the result at hand is that of the second statement.
bool is_end_mark(const Handle& statement);

// After the rows of a statement with the mark. Throws the Failure that the driver has passed over, if any.
void require_end_mark(const Handle& statement);

} // namespace braid::odbc
