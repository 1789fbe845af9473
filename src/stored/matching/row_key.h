// The columns that tell which cached row a row of the source replaces.
#pragma once

#include "query/subquery.h"
#include "stored/catalog/state.h"

namespace braid::stored {

// The primary key of the cached relation, by the numbers of the cache's columns.
Vec<AttrNumber> declared_row_key(Oid relation);

// That, or else one that follows from other keys, also from those of a view's tables; none if no key is known.
// `definition` is the cache's query.
Vec<AttrNumber> row_key(Oid relation, const Subquery& definition, AttrNumber incremental_key);

// Release 0.1.0 loaded increments without a declared key too, and then kept each version of an updated row.
bool may_hold_rows_twice(Oid relation, const Pieces& pieces);

// For a plan that replaces cached rows by this key: relies on the imported facts behind it. False if one may be gone.
bool try_to_rely_on_row_key(const Subquery& definition, const Vec<AttrNumber>& key);

} // namespace braid::stored
