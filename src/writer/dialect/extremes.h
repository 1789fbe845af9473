// Lets a source find a minimum or maximum in an index without its own shortcut for that, which goes wrong: MariaDB and
// MySQL look up `small >= 300` as the largest TINYINT, and never test the row that they find.
//   before: SELECT min(at), max(at) FROM t WHERE customer = 5
//   after:  SELECT min(at), max(at) FROM ((SELECT at FROM t WHERE customer = 5 AND at IS NOT NULL ORDER BY at LIMIT 1)
//                                         UNION ALL (SELECT … ORDER BY at DESC LIMIT 1))
// Each branch yields only rows of the query, and one of them holds each extreme.
#pragma once

#include "query/select.h"
#include "writer/writer.h"

namespace braid {

// Whether the conditions of a SELECT from one table pin the columns of some index up to this one, and test no others.
bool is_served_by_index(const Select* select, Oid relid, Col wanted);

// Gives `select` itself unless an index serves every aggregate in it.
const Select* with_extremes_by_order(const Select* select, Site site);

} // namespace braid
