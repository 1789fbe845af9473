#include "writer/dialect/numbers/sampled_form.h"

#include "writer/dialect/numbers/number.h"

extern "C" {
#include <catalog/pg_statistic.h>
}

namespace braid {
namespace {

NumberForm form_of_values(HeapTuple statistics, int kind) {
    NumberForm form{NumberForm::null};
    AttStatsSlot slot;
    if (!get_attstatsslot(&slot, statistics, kind, InvalidOid, ATTSTATSSLOT_VALUES))
        return form;
    // Some from each part of the range. To look at them all would slow planning.
    constexpr int about_as_many = 16;
    for (int index = slot.nvalues - 1; index >= 0; index -= 1 + slot.nvalues / about_as_many) {
        const Const* value = makeConst(slot.valuetype, -1, InvalidOid, -1, slot.values[index], false, false);
        form = either(form, number_of(value).form);
    }
    free_attstatsslot(&slot);
    return form;
}

} // namespace

NumberForm sampled_form(const Rel* scan, Col column) {
    if (!scan->table->shows_statistics)
        return {};
    HeapTuple statistics = SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(scan->table->relid),
                                           Int16GetDatum(origin_of(scan, column)), BoolGetDatum(false));
    if (!HeapTupleIsValid(statistics))
        return {};
    const NumberForm sampled =
        either(form_of_values(statistics, STATISTIC_KIND_MCV), form_of_values(statistics, STATISTIC_KIND_HISTOGRAM));
    ReleaseSysCache(statistics);
    if (sampled.kind != NumberForm::decimal || sampled.digits() >= narrow_digits)
        return {};
    return NumberForm::of_decimals(units_of_power(narrow_digits) - 1, sampled.scale);
}

} // namespace braid
