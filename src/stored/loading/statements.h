// The SQL of a refresh, in canonical form.
#pragma once

#include "pg/spi.h"
#include "stored/loading/storage.h"

namespace braid::stored {

Vec<pg::TextRow> run_canonical(Text sql);

// Compares the rows of the aliases `fresh` and `kept`.
Text same_key(Oid relid, const Vec<AttrNumber>& key);

// These suit the hub and any PostgreSQL source.
struct Deletions {
    Text before_load;
    Text after_load; // or null
};

Deletions deletions(Oid relid, Text table, const Replacement& replacement);

Text new_rows_query(const Definition& definition, const Replacement& replacement);

// The new rows and those old ones that stay.
Text all_rows_query(const Definition& definition, const Replacement& replacement);

} // namespace braid::stored
