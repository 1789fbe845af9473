// A view with ORDER BY gives its rows in that order, and the table of a cache keeps none.
#pragma once

#include "query/rel.h"

namespace braid::stored {

// The keys by which the node's rows come; none if their order is unspecified.
inline Vec<Key> promised_order(const Rel* rel) {
    for (;; rel = rel->input()) {
        if (rel->op == Op::sort && !rel->order.empty())
            return rel->order;
        const Vec<Op> keeping_order{Op::view, Op::barrier, Op::project, Op::filter, Op::expand, Op::sort};
        if (!keeping_order.contains(rel->op))
            return {};
    }
}

// Whether sorting by some of these columns brings that order back.
inline bool can_restore_order(const Rel* rel, const Vec<Col>& columns) {
    return columns_of(promised_order(rel)).within(Cols::of(columns));
}

} // namespace braid::stored
