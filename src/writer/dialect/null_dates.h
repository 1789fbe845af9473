// Keeps an index of use on a date column in which some stored values, such as 0000-00-00, stand for NULL. The index has
// them out of place, so they are sought apart from the real dates.
//   before: SELECT … FROM t ORDER BY at DESC LIMIT 10
//   after:  SELECT … FROM ((SELECT … FROM t WHERE at IS NOT NULL ORDER BY at DESC LIMIT 10)
//                          UNION ALL (SELECT … FROM t WHERE at IS NULL LIMIT 10)) ORDER BY at DESC LIMIT 10
// Each row is in one branch, and a row that is not among the first of its branch is not among the first of all.
#pragma once

#include "query/select.h"
#include "writer/writer.h"

namespace braid {

// Gives `select` itself unless an index has the order of its first key.
const Select* with_null_dates_apart(const Select* select, Site site);

// What dialects::gap_condition needs to find the column's NULLs. Null if the source has a cheaper way to the rows.
const Expr* start_of_gaps(const Select* select, Col column, Site site);

} // namespace braid
