// What ANALYZE recorded about a table, with defaults where it never ran.
#pragma once

#include <cmath>

#include "query/rel.h"

namespace braid {

bool is_analyzed(Oid relid);

// Of a scan or a local table.
double table_rows(const Rel* leaf);
double table_pages(const Rel* leaf);

struct ColumnStatistics {
    double distinct;
    double null_fraction;
    double correlation; // with the order of the rows in storage
    int width;
    bool is_guess = false;
};

ColumnStatistics column_statistics(const Rel* leaf, Col column);

struct SampledRange {
    double lowest = INFINITY;
    double highest = -INFINITY;

    bool empty() const { return lowest > highest; }
};

// Of integers, or of dates in days. Empty for other types, and without statistics.
SampledRange sampled_range(const Rel* leaf, Col column);

// The share of the table's rows that pass, by PostgreSQL's own estimators. Other columns count as unknown values.
double table_selectivity(const Rel* leaf, const Vec<Expr*>& conditions);

} // namespace braid
