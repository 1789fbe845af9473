// Recognizes in a query what a summary's definition reads: the same table, or the same view operator by operator.
#pragma once

#include "stored/matching/access.h"

namespace braid::stored {

// Null unless the two yield the same rows. Otherwise `queried`, with any columns that only `stored` reads of a table.
// `mapping` then gains the query's column for each of the summary's.
Rel* same_rows(const Rel* stored, Rel* queried, const Candidate& candidate, Vec<Def>& mapping);

} // namespace braid::stored
