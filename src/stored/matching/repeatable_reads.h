// Under REPEATABLE READ, a query that a stored result has answered must give the same rows again. The sources would
// give newer ones. So the transaction keeps the rows that it has read, whatever their age and whoever reloads them.
#pragma once

#include "stored/matching/choice.h"

namespace braid::stored {

// A live result needs no pin, as it shows what its sources show.
void pin_if_repeatable(const StoredUse& use);

// For when the result's rows cannot be had, and the sources would answer instead.
void refuse_if_pinned(Oid relid, Text reason);

} // namespace braid::stored
