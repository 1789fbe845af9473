// DuckDB reads a tidy CSV file strictly. In any other it may lose rows without a word: after a header with a line
// break, a title with a quote, or lines that end in several ways. So of such a file it is given a tidy copy.
#pragma once

#include <span>

#include "sources/duckdb/engine/files/formats/csv_head.h"
#include "sources/duckdb/engine/files/formats/stand_in.h"
#include "sources/duckdb/engine/files/formats/text_lines.h"

namespace braid::duckdb::engine::files {

// By its first lines. What is untidy further down makes DuckDB fail.
bool is_tidy(std::span<const Line> lines, const CsvHead& head);
bool is_tidy_throughout(TextLines lines, const CsvHead& head, const Cancelled& is_cancelled);

// The copy is in UTF-8. It has empty lines in place of the title and the header, and at least one.
StandInMaker tidy_copy(const CsvHead& head, const std::string& encoding);

} // namespace braid::duckdb::engine::files
