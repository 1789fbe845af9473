// Lets an index find the dates that stand for NULL. One such as 2021-05-00 sorts between two months, so there is a
// range for each month. The ranges are open at both ends: which years they cover decides only how many rows are read.
#pragma once

#include "dialects/dialect.h"

namespace braid::dialects {

// Holds for NULL and for every value of the column that is not in the calendar. `earliest` is a date or a timestamp, as
// the column is, before which it has few rows.
Text gap_condition(Oid type, Datum earliest, Text column);

} // namespace braid::dialects
