#include "writer/dialect/period_prefilters.h"

#include "query/build.h"

extern "C" {
#include <access/transam.h>
#include <utils/date.h>
#include <utils/datetime.h>
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

constexpr std::pair<Text, int> longest_periods[] = {
    {"day", 1}, {"week", 7}, {"month", 31}, {"quarter", 92}, {"year", 366}};

// A zone that crosses the date line skips a day, which is then read as the next. Releases of the zones' data differ
// by a day on two of them.
constexpr int skipped_days[][3] = {{1844, 12, 31}, {1993, 8, 20}, {1993, 8, 21},
                                   {1994, 12, 31}, {1995, 1, 1},  {2011, 12, 30}};

// Null unless the expression is a constant string.
Text string_in(const Expr* expr) {
    const Const* constant = AS(Const, expr);
    return constant != nullptr && !constant->constisnull ? TextDatumGetCString(constant->constvalue) : nullptr;
}

// Null unless the instant is the start of a date.
Expr* date_of(const Expr* instant) {
    const FuncExpr* conversion = AS(FuncExpr, instant);
    return conversion != nullptr && conversion->funcid == F_TIMESTAMPTZ_DATE ? nth<Expr>(conversion->args, 0) : nullptr;
}

Expr* date_constant(DateADT date) {
    return expr_of(makeConst(DATEOID, -1, InvalidOid, sizeof date, DateADTGetDatum(date), false, true));
}

// A period starts no later than its dates, and at most its length before them. The clocks may move either by a day.
Expr* range_of_period(const FuncExpr* truncation, Text op, Expr* value) {
    constexpr int slack = 2;
    const Text unit = string_in(nth<Expr>(truncation->args, 0));
    Expr* date = date_of(nth<Expr>(truncation->args, 1));
    if (unit == nullptr || date == nullptr)
        return nullptr;
    for (const auto& [name, days] : longest_periods) {
        if (pg_strcasecmp(name, unit) != 0)
            continue;
        Vec<Expr*> bounds;
        if (op[0] != '<')
            bounds.push(operate(date, ">=", operate(cast(value, DATEOID), "-", integer(slack))));
        if (op[0] != '>')
            bounds.push(operate(date, "<=", operate(cast(value, DATEOID), "+", integer(days + slack))));
        return all_of(bounds);
    }
    return nullptr;
}

// A day may begin at 01:00, so the format must show no time.
Expr* same_format(const OpExpr* test, const FuncExpr* formatting, Expr* value) {
    Expr* date = date_of(nth<Expr>(formatting->args, 0));
    const Text format = string_in(nth<Expr>(formatting->args, 1));
    if (date == nullptr || format == nullptr)
        return nullptr;
    if (format[strspn(format, "YMDQIWymdqiw-/. ")] != '\0' || strcasestr(format, "MI") != nullptr)
        return nullptr;
    OpExpr* local = shallow_copy(test);
    local->args =
        list_of(call(F_TO_CHAR_TIMESTAMP_TEXT, {cast(date, TIMESTAMPOID), nth<Expr>(formatting->args, 1)}), value);
    Vec<Expr*> arms{expr_of(local)};
    for (const auto& [year, month, day] : skipped_days)
        arms.push(operate(date, "=", date_constant(date2j(year, month, day) - POSTGRES_EPOCH_JDATE)));
    return any_of(arms);
}

} // namespace

Expr* period_prefilter(const Expr* condition) {
    const OpExpr* test = AS(OpExpr, condition);
    if (test == nullptr || list_length(test->args) != 2 || test->opno >= FirstGenbkiObjectId)
        return nullptr;
    const FuncExpr* period = AS(FuncExpr, nth<Expr>(test->args, 0));
    Expr* value = nth<Expr>(test->args, 1);
    if (period == nullptr || !columns_in(value).empty() || !subqueries_in(value).empty() || is_volatile(value))
        return nullptr;
    const Text op = get_opname(test->opno);
    if (!Vec<Text>{"=", "<", "<=", ">", ">="}.any([&](Text known) { return same_text(known, op); }))
        return nullptr;
    if (period->funcid == F_DATE_TRUNC_TEXT_TIMESTAMPTZ)
        return range_of_period(period, op, value);
    return period->funcid == F_TO_CHAR_TIMESTAMPTZ_TEXT ? same_format(test, period, value) : nullptr;
}

} // namespace braid
