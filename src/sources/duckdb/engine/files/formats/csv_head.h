// Guesses from the first lines of a CSV file how it is laid out. DuckDB's own guess is slow, and fails on the titles
// that spreadsheets put above a table.
#pragma once

#include "sources/duckdb/protocol.h"

namespace braid::duckdb::engine::files {

// Stands for the delimiter of a file that has one column.
inline constexpr char no_delimiter = '\x01';

struct CsvHead {
    char delimiter = no_delimiter;
    size_t skip = 0;
    bool has_header = true;
    std::vector<std::string> names = {}; // one for each column; empty where the file gives none
    size_t used_columns = 0;             // those after them have no name, and no values in the first lines
    bool has_spaces = false;             // after each delimiter
};

// Guesses only what `given` leaves open.
CsvHead guess_head(const std::vector<std::string>& lines, const protocol::Layout& given);

} // namespace braid::duckdb::engine::files
