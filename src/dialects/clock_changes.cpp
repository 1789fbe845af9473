#include "dialects/clock_changes.h"

extern "C" {
#include <pgtime.h>
#include <utils/timestamp.h>
}

namespace braid::dialects {
namespace {

// Clocks have jumped by a whole day.
constexpr int64 seconds_near = int64{26} * SECS_PER_HOUR;

struct Clocks {
    bool changes;
    TimestampTz change;
    int64 old_offset; // in microseconds
    int64 new_offset;
};

Clocks clocks_around(TimestampTz instant) {
    const pg_time_t start = timestamptz_to_time_t(instant) - seconds_near;
    pg_time_t change = 0;
    long old_offset = 0;
    long new_offset = 0;
    int is_summer = 0;
    const int found =
        pg_next_dst_boundary(&start, &old_offset, &is_summer, &change, &new_offset, &is_summer, session_timezone);
    if (found < 0)
        ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("timestamp out of range"));
    if (found == 0 || change > start + 2 * seconds_near)
        return {false, instant, old_offset * USECS_PER_SEC, old_offset * USECS_PER_SEC};
    return {true, time_t_to_timestamptz(change), old_offset * USECS_PER_SEC, new_offset * USECS_PER_SEC};
}

} // namespace

bool is_near_clock_change(TimestampTz instant) {
    return !TIMESTAMP_NOT_FINITE(instant) && clocks_around(instant).changes;
}

Timestamp local_time(TimestampTz instant, LocalTime wanted) {
    if (TIMESTAMP_NOT_FINITE(instant))
        return instant;
    const Clocks clocks = clocks_around(instant);
    if (wanted == LocalTime::of_change)
        return clocks.change + clocks.new_offset;
    return instant + (wanted == LocalTime::by_old_clock ? clocks.old_offset : clocks.new_offset);
}

} // namespace braid::dialects
