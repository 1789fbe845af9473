#include "writer/dialect/null_dates.h"

#include "catalog/system_scan.h"
#include "catalog/tables.h"
#include "query/build.h"
#include "query/subquery.h"
#include "writer/dialect/extremes.h"

extern "C" {
#include <access/xact.h>
#include <catalog/pg_class.h>
#include <catalog/pg_statistic.h>
#include <utils/date.h>
#include <utils/fmgroids.h>
#include <utils/syscache.h>
#include <utils/timestamp.h>
}

namespace braid {
namespace {

// Sorting so many takes about as long as searching the gaps of ten years.
constexpr float4 rows_of_a_large_table = 5000;

// A table's column, at the site.
struct DateOrigin {
    const Rel* scan = nullptr;
    Oid relid = InvalidOid;
    AttrNumber number = 0;
};

DateOrigin origin_in(const From* from, Col column, Site site) {
    if (from->left != nullptr)
        return origin_in(columns_from(from->left).has(column) ? from->left : from->right, column, site);
    const Rel* scan = from->leaf;
    if (scan == nullptr || scan->op != Op::scan || !from->columns.contains(column))
        return {};
    const Oid relid = scan->table->copies.where([&](const Copy& copy) { return copy.site == site; })[0].relid;
    return {scan, relid, static_cast<AttrNumber>(origin_of(scan, column))};
}

DateOrigin origin_in(const Select* select, Col column, Site site) {
    for (const From* item : select->from)
        if (columns_from(item).has(column))
            return origin_in(item, column, site);
    return {};
}

bool leads_index(const DateOrigin& origin) {
    return origin.scan != nullptr && catalog::remote_indexes(origin.relid).any([&](const Vec<AttrNumber>& index) {
        return !index.empty() && index[0] == origin.number;
    });
}

bool is_large(const DateOrigin& origin) {
    HeapTuple tuple = origin.scan != nullptr ? SearchSysCache1(RELOID, ObjectIdGetDatum(origin.relid)) : nullptr;
    if (!HeapTupleIsValid(tuple))
        return false;
    const float4 rows = catalog::form_of<FormData_pg_class>(tuple).reltuples;
    ReleaseSysCache(tuple);
    return rows >= rows_of_a_large_table;
}

// As in `customer = 5`, but not in the condition of a join.
bool seeks_by_other_index(const Select* select, Col wanted, Site site) {
    const Cols own = select->from.size() == 1 ? columns_from(select->from[0]) : columns_in(select->where);
    return select->where.any([&](const Expr* term) {
        const Vec<Col> tested = (columns_in(term) & own).list();
        return tested.size() == 1 && tested[0] != wanted && leads_index(origin_in(select, tested[0], site));
    });
}

bool is_best_found_by_own_index(const Select* select, Col column, Site site) {
    const DateOrigin origin = origin_in(select, column, site);
    return is_large(origin) && leads_index(origin) && !seeks_by_other_index(select, column, site);
}

bool has_index_in_order(const Select* select, Col column, Site site) {
    if (is_best_found_by_own_index(select, column, site))
        return true;
    const DateOrigin origin = origin_in(select, column, site);
    if (!is_large(origin) || select->from.size() > 1 || select->from[0]->leaf == nullptr)
        return false;
    return !catalog::remote_indexes(origin.relid).empty() && is_served_by_index(select, origin.relid, column);
}

// The lowest bound of the column's histogram, or else ten years ago.
Datum earliest_value(const DateOrigin& origin, Oid type) {
    const Timestamp guess = GetCurrentTransactionStartTimestamp() - USECS_PER_DAY * 3650;
    Datum earliest =
        type == DATEOID ? DateADTGetDatum(static_cast<DateADT>(guess / USECS_PER_DAY)) : TimestampGetDatum(guess);
    HeapTuple tuple = origin.scan->table->shows_statistics
                          ? SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(origin.relid), Int16GetDatum(origin.number),
                                            BoolGetDatum(false))
                          : nullptr;
    if (!HeapTupleIsValid(tuple))
        return earliest;
    AttStatsSlot histogram;
    if (get_attstatsslot(&histogram, tuple, STATISTIC_KIND_HISTOGRAM, InvalidOid, ATTSTATSSLOT_VALUES)) {
        if (histogram.nvalues > 0 && histogram.valuetype == type)
            earliest = histogram.values[0];
        free_attstatsslot(&histogram);
    }
    ReleaseSysCache(tuple);
    return earliest;
}

bool settles_nulls(const Expr* term, Col column) {
    const NullTest* test = AS(NullTest, term);
    return rejects_nulls(term, Cols::only(column)) || (test != nullptr && as_column(test->arg) == column);
}

// The count and the offset together, which the hub works out.
Expr* rows_up_to_last(const Select* select) {
    if (select->offset == nullptr)
        return select->count;
    const auto capped = [](Expr* rows) { return call(F_INT8SMALLER, {rows, bigint(PG_INT64_MAX / 2)}); };
    return call(F_INT8PL, {capped(select->count), capped(select->offset)});
}

} // namespace

const Select* with_null_dates_apart(const Select* select, Site site) {
    if (select->count == nullptr || select->order.empty() || select->is_grouped || !select->windows.empty())
        return select;
    Expr* date = select->order[0].value;
    const Col column = as_column(date);
    const dialects::Type* type = dialect_at(site).type(dialects::family_of(type_of(date)));
    if (column == 0 || type == nullptr || type->valid == nullptr || !has_index_in_order(select, column, site))
        return select;
    if (select->where.any([&](const Expr* term) { return settles_nulls(term, column); }))
        return select;

    Cols own;
    for (const From* item : select->from)
        own |= columns_from(item);
    Cols read = columns_in(select->outputs);
    for (const SelectKey& key : select->order)
        read |= columns_in(key.value);
    const Vec<Col> columns = (read & own).list();
    const auto branch = [&](NullTestType kind) {
        NullTest* test = shallow_copy(AS(NullTest, is_not_null(date)));
        test->nulltesttype = kind;
        Select* part = make<Select>(*select);
        part->where = select->where + Vec<Expr*>{expr_of(test)};
        // Before other keys the date stays, or the source might walk their index in search of a few NULLs.
        if (kind == IS_NULL && select->order.size() == 1)
            part->order = {};
        part->count = rows_up_to_last(select);
        part->offset = nullptr;
        part->columns = columns;
        part->outputs = columns.map(var);
        return part;
    };
    Select* candidates = make<Select>(make<Rel>(Op::union_all));
    candidates->branches = {branch(IS_NOT_NULL), branch(IS_NULL)};
    Select* outer = make<Select>(*select);
    outer->from = {make<From>(nullptr, candidates, columns)};
    outer->where = {};
    return outer;
}

const Expr* start_of_gaps(const Select* select, Col column, Site site) {
    if (!is_best_found_by_own_index(select, column, site))
        return nullptr;
    const Oid type = getBaseType(type_of(column).type);
    const Datum earliest = earliest_value(origin_in(select, column, site), type);
    return expr_of(makeConst(type, -1, InvalidOid, get_typlen(type), earliest, false, true));
}

} // namespace braid
