// Writing a foreign table's statistics into the hub's catalogs, where both planners find them.
// The caller holds ShareUpdateExclusiveLock on the table.
#pragma once

#include "sources/source_catalog.h"

extern "C" {
#include <utils/rel.h>
}

namespace braid::schema {

// The hub's column that reads this column of the source; 0 if none does.
AttrNumber column_reading(const catalog::RemoteTable& table, Text remote_name);

// Leaves out the values that the column's type cannot hold.
Vec<Datum> typed_values(const catalog::Column& column, const Vec<Text>& values);

void store_column_statistics(const catalog::RemoteTable& table, const TableStatistics& statistics);

// Computes them as ANALYZE does.
void store_sample_statistics(Relation relation, HeapTuple* rows, int count, double total_rows);

void store_size(Oid relid, double rows, BlockNumber pages);

void store_indexes(const catalog::RemoteTable& table, const TableStatistics& statistics);

// The source's figure, or else one that fits the rows.
BlockNumber pages_of(Oid relid, const TableStatistics& statistics);

} // namespace braid::schema
