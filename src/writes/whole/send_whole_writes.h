// The rule that runs a write whole at the sources.
#pragma once

#include "query/rule.h"
#include "writes/whole/lifted_write.h"

namespace braid::writes {

// The part of its precondition that shows before the write is lifted. Test it first.
bool may_run_whole(const Query* write);

// Yields the write's `returned` columns, from fragments that do the writing.
extern const Rule<LiftedWrite> send_whole_writes;

} // namespace braid::writes
