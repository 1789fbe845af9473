// Rules that bring the two sides of a join together at a source.
#pragma once

#include "rules/region.h"

namespace braid {

// Two inputs of a join. `target` is inner, and its branches are where the join would run.
struct JoinPair {
    Rel* target;
    Member other;
    Vec<Expr*> conditions; // applied after the join
    Cols wanted;           // read above the join

    Rel* joined(Rel* target_part, Rel* other_part) const {
        return join({{target_part}, {other_part, other.kind, other.on}}, conditions);
    }
    // Those that a matching pair of rows satisfies.
    Vec<Expr*> matching() const { return other.kind == JoinKind::inner ? conditions : other.on; }
};

// Each returns null where it does not apply.
Rel* colocate_branch(const JoinPair& pair, Rel* branch);
Rel* colocate_join(const JoinPair& pair);
Rel* send_rows(const JoinPair& pair);

// For a target that is a small input, and an outer, semi, anti or LATERAL join to one remote statement.
Rel* send_outer_rows(const JoinPair& pair);

// `target`, with its rows narrowed to those that can satisfy these equalities with `source`, which is shared.
Rel* send_keys(Rel* source, Rel* target, const Vec<Expr*>& equalities);

// The target of the pair, with its branches pruned at execution by the range of the other side's keys.
Rel* gated_by_keys(const JoinPair& pair, Rel* source);

// What a condition made by send_keys asks of a source.
Expr* key_condition(const Expr* condition, Site site);

// For a statement with sent rows: true if one of their arrays was cut short; null if it has none.
Expr* too_many_sent(const Rel* fragment);

// The statement, with each join to sent rows preceded by a test that the key is among theirs.
Rel* with_sent_keys(Rel* fragment);
// The same rows without sending any.
Rel* without_sending(Rel* fragment);

void derive_or_filters(Region& region);

} // namespace braid
