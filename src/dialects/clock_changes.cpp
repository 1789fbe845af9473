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

ZoneHistory zone_history(bool is_local) {
    constexpr pg_time_t third_day_of_year_1 = -62135424000, year_2107 = 4323283200, last_day_of_9999 = 253402214400;
    ZoneHistory history;
    history.shifts.push(third_day_of_year_1);
    for (pg_time_t start = third_day_of_year_1, change = 0;; start = change) {
        long offset = 0;
        long next_offset = 0;
        int is_summer = 0;
        const int found =
            pg_next_dst_boundary(&start, &offset, &is_summer, &change, &next_offset, &is_summer, session_timezone);
        if (found < 0)
            ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("timestamp out of range"));
        history.offsets.push(offset);
        if (found == 0 || change > year_2107) {
            history.shifts.push(found == 0 ? last_day_of_9999 : year_2107);
            return history;
        }
        history.shifts.push(is_local ? change + next_offset : change);
    }
}

bool is_zone_utc() {
    long offset = 0;
    return pg_get_timezone_offset(session_timezone, &offset) && offset == 0;
}

} // namespace braid::dialects
