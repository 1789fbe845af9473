// What concerns a writing statement as a whole: when its rows may wait, and that it does not read its own writes.
#pragma once

#include "writes/rows/row_writer.h"

namespace braid::writes {

// Whether the statement runs no trigger and no function that could look at the table before the statement ends.
bool is_unobserved(ModifyTableState* node, const ResultRelInfo* target);

// That is before the row count is reported, and before any AFTER trigger.
void flush_when_run_ends(RowWriter* writer);

// COPY counts a row when it hands it over. This takes back those that a trigger at the source then skipped.
void note_skipped_by_copy(int64 rows);

void install_statement_hooks();

} // namespace braid::writes
