// Runs a join in each branch of one side, against the part of the other side that is on the same server.
//   before: (sales_edw UNION ALL sales_lake) JOIN date_dim            -- date_dim is on both
//   after:  (sales_edw JOIN date_dim) UNION ALL (sales_lake JOIN date_dim)
// Requires: all that a branch can match is on its server, as a replica, or in branches with the same bounds on the
// join columns. The split side must be the preserved one: date_dim LEFT JOIN each branch would repeat unmatched dates.

#include "cost/rows.h"
#include "query/bounds.h"
#include "query/expr.h"
#include "query/workspace.h"
#include "rules/branches.h"
#include "rules/joins/joins.h"
#include "writer/writer.h"

namespace braid {
namespace {

bool can_match(const JoinPair& pair, const Rel* branch, const Rel* other) {
    return !pair.matching().any([&](const Expr* condition) {
        const ColumnPair equal = as_identical_columns(condition).from(outputs(branch));
        return outputs(other).has(equal.right) && are_disjoint(branch, equal.left, other, equal.right);
    });
}

// PostgreSQL seldom looks rows up by an index through a union of computed columns, so a small input joins each arm.
Rel* joined_at_source(const JoinPair& pair, Rel* branch, Rel* other) {
    constexpr int most_arms = 4;
    constexpr double most_rows = 1000;
    if (branch->op != Op::union_all || branch->inputs.size() > most_arms || rows_of(other) > most_rows ||
        other->op == Op::union_all)
        return pair.joined(branch, other);
    return map_inputs(branch, [&](Rel* arm) { return pair.joined(arm, other); });
}

} // namespace

Rel* colocate_branch(const JoinPair& pair, Rel* branch) {
    Vec<Rel*> parts = branches_of(pair.other.rel);
    if (parts.size() > 1)
        parts = parts.where([&](const Rel* part) { return can_match(pair, branch, part); });
    Rel* joined = joined_at_source(pair, branch, union_all(parts, outputs(pair.other.rel)));
    const bool is_hub_pair =
        !is_remote(branch) && parts.size() < branches_of(pair.other.rel).size() && !parts.any(is_remote);
    return is_remote(joined) || (is_hub_pair && !shape_of(joined).is_volatile) ? joined : nullptr;
}

Rel* colocate_join(const JoinPair& pair) {
    if (!is_enabled(Rule::colocate_joins) || !has_remote_branch(pair.target) || !has_remote_branch(pair.other.rel))
        return nullptr;
    if (is_remote(pair.target))
        return colocate_branch(pair, pair.target);
    // A side that is split too has its own branches left out where they cannot match.
    const Rel* target = is_remote(pair.other.rel) ? gated_by_keys(pair, pair.other.rel) : pair.target;
    Vec<Rel*> branches;
    for (Rel* branch : target->inputs) {
        Rel* joined = colocate_branch(pair, branch);
        // A branch on the hub has its own copy of the other side fetched.
        if (joined == nullptr && (is_remote(branch) || !is_remote(pair.other.rel)))
            return nullptr;
        branches.push(joined != nullptr ? joined : pair.joined(branch, pair.other.rel));
    }
    return made_by(Rule::colocate_joins, with_inputs(pair.target, branches));
}

} // namespace braid
