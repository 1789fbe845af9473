#include "dialects/calendar_gaps.h"

#include <algorithm>

extern "C" {
#include <access/xact.h>
#include <utils/date.h>
#include <utils/datetime.h>
}

namespace braid::dialects {
namespace {

int year_of(int64 date) {
    int year = 0;
    int month = 0;
    int day = 0;
    j2date(static_cast<int>(date) + POSTGRES_EPOCH_JDATE, &year, &month, &day);
    return year;
}

} // namespace

Text gap_condition(Oid type, Datum earliest, Text column) {
    constexpr int64 most_days = int64{25} * 365;
    const int64 today = GetCurrentTransactionStartTimestamp() / USECS_PER_DAY;
    const int64 first_day = type == DATEOID ? DatumGetDateADT(earliest) : DatumGetTimestamp(earliest) / USECS_PER_DAY;
    const int first_year = year_of(std::clamp(first_day, today - most_days, today));
    const int end_year = year_of(today) + 1;
    // An index would round a fraction of a second up to the next month.
    const Text last_second = type == DATEOID ? "" : " 23:59:59";

    StringInfo sql = makeStringInfo();
    appendStringInfo(sql, "(%s IS NULL OR ", column);
    for (int year = first_year; year < end_year; ++year)
        for (int month = 1; month <= MONTHS_PER_YEAR; ++month)
            appendStringInfo(sql, "%s < '%d-%02d-01' OR %s > '%d-%02d-%d%s' AND ", column, year, month, column, year,
                             month, day_tab[isleap(year) ? 1 : 0][month - 1], last_second);
    appendStringInfoString(sql, "1 = 1)");
    return sql->data;
}

} // namespace braid::dialects
