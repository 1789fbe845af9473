// Computes an aggregate from a summary that holds all the rows it needs.
//   summary: SELECT store_id, sold_on, sum(amount), count(amount), count(*) FROM sales GROUP BY 1, 2
//   before:  SELECT st.division, avg(s.amount) FROM sales s JOIN store st ON st.id = s.store_id GROUP BY 1
//   after:   SELECT st.division, sum(sum) / sum(count) FROM summary JOIN store st ON st.id = store_id GROUP BY 1
// Requires: but for the arguments of stored aggregates, all that is read of the summary's tables follows from its keys.
#pragma once

#include "stored/matching/match.h"

namespace braid::stored {

struct RollUp {
    Rel* rel;          // null if the summary lacks something
    Text reason;       // then what,
    Col missing;       // and if it is a column of the query, which
    Vec<Expr*> wanted; // true of the summary's rows that are read
};

// The query's conditions need not imply the summary's. The result is then that for the rows which meet both.
RollUp roll_up(const Question& question, const Match& match, const Candidate& candidate);

} // namespace braid::stored
