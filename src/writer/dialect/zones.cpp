// Writes the fields and periods of an instant, which PostgreSQL takes from its local time in the hub's time zone, for a
// source that is not PostgreSQL. The dialect spells the cast to that local time.

#include "query/build.h"
#include "writer/dialect/printer.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

bool is_among(Text unit, const Vec<Text>& units) {
    return units.any([&](Text listed) { return pg_strcasecmp(listed, unit) == 0; });
}

} // namespace

bool DialectPrinter::try_in_local_time(const Expr* expr) {
    const FuncExpr* function = AS(FuncExpr, expr);
    if (function == nullptr || dialect_.instant_of == nullptr)
        return false;
    const Vec<Expr*> given = vec_of<Expr>(function->args);
    const auto local = [&](int index) { return cast(given[index], TIMESTAMPOID); };
    switch (function->funcid) {
    case F_DATE_TIMESTAMPTZ:
        value(cast(local(0), DATEOID));
        return true;
    case F_TO_CHAR_TIMESTAMPTZ_TEXT:
        value(call(F_TO_CHAR_TIMESTAMP_TEXT, {local(0), given[1]}));
        return true;
    case F_EXTRACT_TEXT_TIMESTAMPTZ:
        value(call(F_EXTRACT_TEXT_TIMESTAMP, {given[0], local(1)}));
        return true;
    case F_DATE_PART_TEXT_TIMESTAMPTZ:
        value(call(F_DATE_PART_TEXT_TIMESTAMP, {given[0], local(1)}));
        return true;
    case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
        break;
    default:
        return false;
    }
    const Const* unit = AS(Const, given[0]);
    if (unit == nullptr || unit->constisnull)
        return false;
    const Expr* start = call(F_DATE_TRUNC_TEXT_TIMESTAMP, {given[0], local(1)});
    // An hour keeps the instant's offset, while a day begins under its own.
    const Expr* operands[] = {given[1], start, local(1)};
    if (is_among(TextDatumGetCString(unit->constvalue), {"hour", "minute"}))
        fill(dialect_.set_back, [&](Text name) { value(operands[*name - '0']); });
    else
        wrapped(dialect_.instant_of, start);
    return true;
}

} // namespace braid
