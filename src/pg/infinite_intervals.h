// PostgreSQL 17 stores an infinite interval as the largest or smallest value that earlier versions take for a finite
// one. So 15 and 16 can compare, sort and return such a stand-in, and a newer hub reads it as infinite again.
#pragma once

#include "pg/text.h"

namespace braid::pg {

inline constexpr int first_version_with_infinite_intervals = 17;

inline constexpr Text largest_interval = "2147483647 mon 2147483647 d 9223372036854775807 us";
inline constexpr Text smallest_interval = "-2147483648 mon -2147483648 d -9223372036854775808 us";

// The text of an interval, or of an array of them, with stand-ins for the infinite ones.
Text with_stand_ins(Text intervals);

// Whether it is an infinite interval, or an array with one.
bool has_infinite_interval(Oid type, Datum value);

} // namespace braid::pg
