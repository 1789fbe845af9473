// What counts as a constraint that holds for all of a table's rows. An import and its later confirmation agree on it.
// The queries read `chosen c`, the tables in question, and `loose`, the columns whose collation finds different strings
// equal.
#pragma once

#include "pg/spi.h"
#include "sources/source_catalog.h"

namespace braid::schema::postgres {

// Conditions on `c`, and for the last on its column `a`.
extern const Text has_heirs_sql, has_bounds_sql, is_not_null_sql;

// Each yields owner, kind, name, condition, columns, target and target_columns.
extern const Text keys_sql, foreign_keys_sql, checks_sql;

// The name of the check that stands for a partition's bounds.
inline constexpr Text bounds_name = "source_partition_bounds";

// Reads the union of some of those queries as `found`. `table` is the first output, and identifies the owner.
Text constraints_sql(Text table, Text parts);
inline constexpr int constraint_width = 7;

void add_constraint(SourceTable& table, const pg::TextRow& row);

} // namespace braid::schema::postgres
