// PostgreSQL 17 stores an infinite interval as the largest or smallest value that earlier versions take for a finite
// one. So 15 and 16 can compare, sort and return such a stand-in, and a newer hub reads it as infinite again.
#pragma once

#include "pg/text.h"

namespace braid::pg {

inline constexpr Text largest_interval = "2147483647 mon 2147483647 d 9223372036854775807 us";
inline constexpr Text smallest_interval = "-2147483648 mon -2147483648 d -9223372036854775808 us";

// The text of an interval, or of an array of them, with stand-ins for the infinite ones.
inline Text with_stand_ins(Text intervals) {
    StringInfo text = makeStringInfo();
    Text rest = intervals;
    while (const Text word = strstr(rest, "infinity")) {
        const bool is_negative = word > rest && word[-1] == '-';
        appendBinaryStringInfo(text, rest, static_cast<int>(word - rest) - (is_negative ? 1 : 0));
        appendStringInfoString(text, is_negative ? smallest_interval : largest_interval);
        rest = word + strlen("infinity");
    }
    appendStringInfoString(text, rest);
    return text->data;
}

} // namespace braid::pg
