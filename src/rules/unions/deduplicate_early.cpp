// Removes duplicates at the sources where only the presence of a value matters.
//   before: ... WHERE NOT EXISTS (SELECT FROM sales s WHERE s.customer_id = c.id)
//   after:  each branch of sales: SELECT DISTINCT customer_id
// Requires: the reader ignores duplicates, which the caller sees to, and cannot tell equal values apart: of 1.0 and
// 1.00 only one is kept, and `amount::text = '1.0'` might need the other.

#include "cost/time.h"
#include "query/build.h"
#include "query/subquery.h"
#include "rules/branches.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& rows) {
    if (!has_remote_branch(rows.rel) || !rows.needed.list().all(has_exact_equality))
        return nullptr;
    // Where no column is read, one row says all.
    Rel* step = rows.needed.empty() ? sort(rows.rel, {}, nullptr, bigint(1))
                                    : aggregate(rows.rel, default_keys(rows.needed), {});
    Rel* fewer = in_each_branch(made_by(deduplicate_early.name, step), rows.rel);
    return quicker(rows.rel, fewer, rows.needed) == fewer ? fewer : nullptr;
}

bool ignores_duplicates(const SubPlan* use) {
    const SubLinkType type = use->subLinkType;
    return type == EXISTS_SUBLINK || type == ANY_SUBLINK || type == ALL_SUBLINK;
}

NumberSet subqueries_compared_on_hub(const Rel* root) {
    NumberSet compared;
    each_rel_and_subquery(root, [&](const Rel* rel) {
        each_expression(rel, [&](const Expr* expr) {
            if (subqueries_in(expr).empty() || is_remote(rel))
                return;
            each_node(expr, [&](Node* node) {
                const SubPlan* use = AS(SubPlan, node);
                if (use != nullptr && ignores_duplicates(use) && keys_in(expr_of(use)) == nullptr)
                    compared.add(use->plan_id);
            });
        });
    });
    return compared;
}

} // namespace

const Rule<Subtree> deduplicate_early{RuleName("deduplicate_early"), rewrite, Credit::where_marked};

void deduplicate_compared_subqueries(const Rel* root) {
    for (const int id : subqueries_compared_on_hub(root)) {
        Subquery* subquery = subquery_at(id);
        if (Rel* fewer = run_rule(deduplicate_early, {subquery->rel, Cols::of(subquery->columns)}))
            replace_plan(subquery, fewer);
    }
}

} // namespace braid
