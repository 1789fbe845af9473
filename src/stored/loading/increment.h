// Which rows a refresh of an incremental cache may leave unread. All conditions are on the cache's columns.
#pragma once

#include "stored/catalog/definition.h"
#include "stored/catalog/state.h"

namespace braid::stored {

// The rows below the highest key in the cache, as more with that very key may follow. Null if it holds no key.
Expr* settled_rows(const Definition& cache);

// The newest rows of a cache that has just been loaded whole, and all that will follow them.
Expr* rows_to_watch(const Definition& cache, Expr* settled);

// The settled rows below the first place where the source's watched rows differ from the cache's. A transaction that
// commits late brings keys below the highest one, so only such a comparison finds its rows.
Expr* confirmed_rows(const Definition& cache, const Vec<AttrNumber>& row_key, Expr* settled, Expr* watched);

} // namespace braid::stored
