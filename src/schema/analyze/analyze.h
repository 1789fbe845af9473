// ANALYZE of a foreign table takes the source's own statistics. It samples only where there are none, where they
// describe rows that the table's bounds or predicate hide, and for the statistics of a parent.
#pragma once

#include "sources/source_catalog.h"

extern "C" {
#include <foreign/fdwapi.h>
}

namespace braid::schema {

bool analyze_table(Relation relation, AcquireSampleRowsFunc* acquire, BlockNumber* pages);

// Stores what the source knows of these tables, all in one request, and never samples.
void import_statistics(remote::Endpoint endpoint, const Vec<Oid>& tables);

} // namespace braid::schema
