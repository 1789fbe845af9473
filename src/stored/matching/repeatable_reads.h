// Under REPEATABLE READ, a query that a stored result has answered must give the same rows again. The sources would
// give newer ones. So the transaction keeps the rows that it has read, whatever their age and whoever reloads them.
// And if the sources have answered because a result was too old or out of reach, they go on answering.
#pragma once

#include "stored/matching/choice.h"

namespace braid::stored {

// A live result needs no pin, as it shows what its sources show.
void pin_if_repeatable(const StoredUse& use);

// For when the result's rows cannot be had, and the sources would answer instead.
void refuse_if_pinned(Oid relid, Text reason);

// For a result that had an obstacle, or was too old, when a statement started.
void pass_over_if_repeatable(Oid relid);
bool was_passed_over(Oid relid);

// The transaction is to see its own change to the result.
void forget_reads_of(Oid relid);

} // namespace braid::stored
