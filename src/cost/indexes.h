// Which conditions a source can answer by an index, and how long that takes in milliseconds.
#pragma once

#include "query/rel.h"

namespace braid {

// Whether the node is a scan of a table that has an index which starts with the column.
bool is_indexed(const Rel* scan, Col column, Site site);

// The column whose index could find the rows that pass the condition, or 0.
Col searched_column(const Expr* condition, Cols own);

// To read so many rows in the order of the column's index.
double fetch_by_index(const Rel* scan, Col column, double rows);

// To find by the column's index the rows that pass the conditions on it. Infinite without the index or such conditions.
double search_work(const Rel* scan, Col column, const Vec<Expr*>& conditions, Site site);

// To read every row without an index.
double scan_work(const Rel* scan);

} // namespace braid
