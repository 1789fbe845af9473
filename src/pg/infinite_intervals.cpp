#include "pg/infinite_intervals.h"

extern "C" {
#include <utils/array.h>
#include <utils/fmgrprotos.h>
}

namespace braid::pg {

bool has_infinite_interval(Oid type, Datum value) {
    if (type == INTERVALOID)
        return !DatumGetBool(DirectFunctionCall1(interval_finite, value));
    if (type != INTERVALARRAYOID)
        return false;
    ArrayIterator iterator = array_create_iterator(DatumGetArrayTypeP(value), 0, nullptr);
    Datum element = 0;
    for (bool is_null = false; array_iterate(iterator, &element, &is_null);)
        if (!is_null && has_infinite_interval(INTERVALOID, element))
            return true;
    return false;
}

Text with_stand_ins(Text intervals) {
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
