// Loading and invalidating stored results. These check no privilege, and act as the result's owner.
// The caller has locked the result.
#pragma once

#include "stored/catalog/meaning.h"

namespace braid::stored {

// Tells the creator of a cache what stands in the way of its use.
void check_cache(const Definition& cache, const Meaning& meaning);

struct Selection {
    Text sql = nullptr;        // a condition as a user gave it,
    Expr* condition = nullptr; // or one that is already pinned; neither: all rows
};

// An error is recorded for braid.stored, and raised.
void refresh(Definition definition, Selection matching, bool is_atomic);

void invalidate(const Definition& definition, Text matching);

void record_failure(Oid relid, Text message);

} // namespace braid::stored
