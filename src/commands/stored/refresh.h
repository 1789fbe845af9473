// Loading and invalidating stored results. These check no privilege, and act as the result's owner.
#pragma once

#include "catalog/stored/definition.h"

namespace braid::stored {

// Waits for other changes of the result to end, and returns its definition as it is then.
Definition lock_result(Oid relid);

struct Selection {
    Text sql = nullptr;        // a condition as a user gave it,
    Expr* condition = nullptr; // or one that is already pinned; neither: all rows
};

// An error is recorded for braid.stored, and raised.
void refresh(Definition definition, Selection matching, bool is_atomic);

void invalidate(const Definition& definition, Text matching);

void record_failure(Oid relid, Text message);

} // namespace braid::stored
