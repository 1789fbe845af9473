// Sends the small side of a join to every branch of the large one, so that the join and what follows can run there.
//   before: sales s JOIN store st ON st.id = s.store_id GROUP BY st.division
//   after:  each branch: sales JOIN (SELECT unnest($1) AS id, unnest($2) AS division) ... GROUP BY division
// Requires: the large side is the preserved one, and the columns fit in arrays. With `store LEFT JOIN sales`, each
// branch would add the stores that it has no sale of; send_outer_rows takes that case where there is one branch.
// Arrays need no temporary table, so a read-only source will do. They are cut off past a limit, and the executor then
// falls back on a plan that sends nothing.

#include "pg/walk.h"
#include "query/build.h"
#include "query/facts.h"
#include "rules/branches.h"
#include "rules/joins/sent_rows.h"
#include "writer/writer.h"

namespace braid {
namespace {

bool can_precompute(const Expr* value, const Rel* side) {
    const bool is_operation = IsA(value, OpExpr) || IsA(value, FuncExpr) || IsA(value, ScalarArrayOpExpr) ||
                              IsA(value, BoolExpr) || IsA(value, NullTest) || IsA(value, CoalesceExpr);
    if (!is_operation || columns_in(value).empty() || !columns_in(value).within(outputs(side)))
        return false;
    if (!is_fixed(value) || may_fail(value)) // it is computed for the rows without a match too
        return false;
    if (!can_send(type_of(value)))
        return false;
    // Such a node stands for the operand of a CASE further out.
    return !any_node(value, [](Node* part) { return IsA(part, CaseTestExpr); });
}

// The pair, with what its matching conditions compute from the small side alone made columns of that side. The source
// then does not compute it for each pair of rows, nor guess that a filter leaves one sent row and loop over the rest.
JoinPair with_computed_side(JoinPair pair) {
    Vec<Def> computed;
    const auto precompute = [&](Node* node) -> Expr* {
        Expr* value = expr_of(node);
        if (IsA(node, SubPlan) || as_relabeled_column(value) != 0)
            return value;
        return can_precompute(value, pair.other.rel) ? var(define(computed, value)) : nullptr;
    };
    Vec<Expr*>& matching = pair.other.kind == JoinKind::inner ? pair.conditions : pair.other.on;
    for (Expr*& condition : matching)
        condition = replace_nodes(condition, precompute);
    pair.other.rel = project_at_sources(pair.other.rel, computed);
    return pair;
}

Rel* rewrite(const JoinPair& original) {
    if (!has_remote_branch(original.target))
        return nullptr;
    if (!stands_alone(original.target)) // only then can it be planned again, should too many rows turn up
        return nullptr;
    const JoinPair pair = with_computed_side(original);
    const bool ignores_duplicates = pair.other.kind == JoinKind::semi || pair.other.kind == JoinKind::anti;
    Rel* shared = shared_for_sending(pair.other.rel, pair, ignores_duplicates);
    if (shared == nullptr)
        return nullptr;
    Rel* sent = as_sent(shared, pair.target, pinned_by(pair.matching(), outputs(shared)));
    if (sent == nullptr)
        return nullptr;

    Vec<Rel*> branches;
    for (Rel* branch : branches_of(gated_target(pair, shared))) {
        Rel* joined = pair.joined(branch, is_remote(branch) ? sent : shared);
        if (is_remote(branch) && !is_remote(joined)) // its source cannot run this join
            return nullptr;
        branches.push(joined);
    }
    return branches.size() == 1 ? branches[0] : with_inputs(pair.target, branches);
}

} // namespace

// as_sent marks the rows.
const Rule<JoinPair> send_rows{RuleName("send_rows"), rewrite, Credit::where_marked};

} // namespace braid
