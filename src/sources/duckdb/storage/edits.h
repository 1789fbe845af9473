// The statements behind sources/row_edits.h.
#pragma once

#include "sources/row_edits.h"

namespace braid::duckdb {

extern const sources::RowEdits row_edits;

// The statements of two edits, with a subquery as their input. Its columns are named c1, c2 and so on.
Text removal_of_keys(const remote::LoadTarget& table, const Vec<int>& key, Text input);
Text removal_of_copies(const remote::LoadTarget& table, Text input);

} // namespace braid::duckdb
