// DuckDB cuts some of Parquet's values as it reads them. It is shown a footer in which their columns have no meaning,
// and so hands over the stored bytes or integers.
#pragma once

#include <map>

#include "sources/duckdb/engine/files/formats/stand_in.h"

namespace braid::duckdb::engine::files {

enum class Bare { as_stored, int96_as_bytes };

// By the place in the file's list of schema elements.
using BareColumns = std::map<size_t, Bare>;

StandInMaker with_bare_columns(const BareColumns& columns);

} // namespace braid::duckdb::engine::files
