// The columns that tell which cached row a row of the source replaces.
#pragma once

#include "query/subquery.h"

namespace braid::stored {

// The primary key of the cached relation, by the numbers of the cache's columns.
Vec<AttrNumber> declared_row_key(Oid relation);

// That, or else one that follows from other keys, also from those of a view's tables; none if no key is known.
// `definition` is the cache's query.
Vec<AttrNumber> row_key(Oid relation, const Subquery& definition, AttrNumber incremental_key);

} // namespace braid::stored
