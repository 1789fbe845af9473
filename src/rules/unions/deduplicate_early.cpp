// Removes duplicates at the sources where only the presence of a value matters.
//   before: ... WHERE NOT EXISTS (SELECT FROM sales s WHERE s.customer_id = c.id)
//   after:  each branch of sales: SELECT DISTINCT customer_id
// Requires: the reader ignores duplicates, and cannot tell equal values apart.

#include "cost/time.h"
#include "query/build.h"
#include "query/subquery.h"
#include "rules/branches.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {

Rel* deduplicate_early(Rel* rel, Cols columns) {
    if (!is_enabled(Rule::deduplicate_early) || !has_remote_branch(rel) || !columns.list().all(has_exact_equality))
        return rel;
    Rel* step = columns.empty() ? sort(rel, {}, nullptr, bigint(1)) : aggregate(rel, default_keys(columns), {});
    return quicker(rel, in_each_branch(made_by(Rule::deduplicate_early, step), rel), columns);
}

void deduplicate_compared_subqueries(const Rel* root) {
    NumberSet compared;
    each_rel_and_subquery(root, [&](const Rel* rel) {
        each_expression(rel, [&](const Expr* expr) {
            if (subqueries_in(expr).empty() || is_remote(rel))
                return;
            each_node(expr, [&](Node* node) {
                const SubPlan* use = AS(SubPlan, node);
                if (use != nullptr &&
                    Vec<SubLinkType>{EXISTS_SUBLINK, ANY_SUBLINK, ALL_SUBLINK}.contains(use->subLinkType) &&
                    keys_in(expr_of(use)) == nullptr)
                    compared.add(use->plan_id);
            });
        });
    });
    for (const int id : compared)
        subquery_at(id)->rel = deduplicate_early(subquery_at(id)->rel, Cols::of(subquery_at(id)->columns));
}

// DISTINCT ON picks one row of each group, and the best of all is among the best of each branch.
Rel* push_distinct_on(Rel* distinct_on) {
    Rel* input = distinct_on->input();
    Rel* each = is_enabled(Rule::deduplicate_early) && has_remote_branch(input) && branches_of(input).size() > 1
                    ? in_each_branch(distinct_on, input)
                    : nullptr;
    return each != nullptr ? made_by(Rule::deduplicate_early, with_inputs(distinct_on, {each})) : distinct_on;
}

} // namespace braid
