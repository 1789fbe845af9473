// A condition that uses an index skips rows, and would never notice that a column of dates holds 'Jan 5 2026'.
// Such values sort before or after all the readable ones, so reading the two ends of the index finds them.
#pragma once

#include "pg/text.h"

namespace braid::odbc::sqlite {

// An expression that reads both ends if the column leads an index. Null if there is nothing to learn from them.
Text reading_of_ends(Oid relid, AttrNumber number);

} // namespace braid::odbc::sqlite
