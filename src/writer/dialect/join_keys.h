// Keeps SQLite from comparing all pairs of rows. It joins by an index, which it makes if it must, but only on a bare
// column, and a date is read through a function. So such a table becomes a subquery that SQLite stores first.
//   before: FROM sales s JOIN calendar c ON read(c.day) = read(s.day)
//   after:  FROM (SELECT read(day) AS c1 FROM sales OFFSET 0) s JOIN (SELECT … OFFSET 0) c ON c.c1 = s.c1
#pragma once

#include "dialects/dialect.h"
#include "query/select.h"

namespace braid {

// Gives `select` itself if every join has a key that an index can serve.
const Select* with_indexable_keys(const Select* select, const dialects::Dialect& dialect);

} // namespace braid
