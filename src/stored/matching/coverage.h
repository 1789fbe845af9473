// Which of a stored result's rows are there and young enough, and whether those are all that a query wants.
#pragma once

#include "query/build.h"
#include "stored/matching/access.h"

extern "C" {
#include <optimizer/optimizer.h>
}

namespace braid::stored {

// True of just the rows for which the condition is false or null, in a form that can prune branches.
Expr* complement(Expr* condition);

// Whether no row can meet all of `known` and the condition too.
bool excludes(const Vec<Expr*>& known, Expr* condition);

// The pieces, with their conditions over these columns, one for each attribute.
Vec<Piece> pieces_over(const Candidate& candidate, const Vec<Col>& columns);

// When the oldest row that can meet the conditions was loaded; `invalidated` if some such row may be missing.
TimestampTz oldest_load(const Vec<Piece>& pieces, const Vec<Expr*>& conditions);

// The rows whose last piece passes the test.
template <typename Test> Expr* rows_where(const Vec<Piece>& pieces, Test test) {
    Expr* rows = boolean(false);
    for (const Piece& piece : pieces)
        rows = test(piece) ? any_of({rows, piece.condition}) : all_of({rows, complement(piece.condition)});
    return expr_of(eval_const_expressions(nullptr, node_of(rows)));
}

// For EXPLAIN.
Text why_not_fresh(TimestampTz loaded_at);

} // namespace braid::stored
