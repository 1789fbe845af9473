#include "cost/indexes.h"

#include <cmath>

#include "catalog/tables.h"
#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/selectivity.h"
#include "cost/statistics.h"
#include "query/facts.h"
#include "query/subquery.h"

namespace braid {

bool is_indexed(const Rel* scan, Col column, Site site) {
    if (scan->op != Op::scan || !outputs(scan).has(column))
        return false;
    const int number = origin_of(scan, column);
    return seems_unique(scan, Cols::only(column)) || scan->table->copies.any([&](const Copy& copy) {
        return copy.site == site && catalog::remote_indexes(copy.relid).any([&](const Vec<AttrNumber>& index) {
            return !index.empty() && index[0] == number;
        });
    });
}

Col searched_column(const Expr* condition, Cols own) {
    const Subquery* keys = keys_in(condition);
    if (keys != nullptr)
        return keys->only_gates ? 0 : searched_column(expr_of(AS(SubPlan, condition)->testexpr), own);
    const Comparison comparison = as_comparison(condition, own);
    return comparison ? as_relabeled_column(comparison.left) : 0;
}

double fetch_by_index(const Rel* scan, Col column, double rows) {
    const double order = std::pow(column_statistics(scan, column).correlation, 2);
    return rows * (order * ms::fetch_ordered_row + (1 - order) * ms::fetch_scattered_row);
}

double search_work(const Rel* scan, Col column, const Vec<Expr*>& conditions, Site site) {
    const Vec<Expr*> searched =
        conditions.where([&](Expr* term) { return searched_column(term, outputs(scan)) == column; });
    if (searched.empty() || !is_indexed(scan, column, site))
        return INFINITY;
    return ms::index_probe + fetch_by_index(scan, column, rows_of(scan) * selectivity(scan, searched));
}

double scan_work(const Rel* scan) {
    return rows_of(scan) * ms::scan_row + table_pages(scan) * ms::scan_page;
}

} // namespace braid
