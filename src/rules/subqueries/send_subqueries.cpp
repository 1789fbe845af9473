// Sends the result of a small subquery to a source that cannot answer it, where it is no semi join.
//   before: WHERE store_id NOT IN (SELECT id FROM closed_stores)
//   after:  WHERE NOT (store_id = ANY ($1))
// Requires: the subquery is not correlated and has one column. An array treats NULLs just as the subquery does.

#include "cost/constants.h"
#include "cost/rows.h"
#include "query/subquery.h"
#include "rules/subqueries/subqueries.h"
#include "writer/writer.h"

namespace braid {
namespace {

Expr* as_array_comparison(const SubPlan* use) {
    Subquery* subquery = subquery_at(use->plan_id);
    const bool is_quantified = use->subLinkType == ANY_SUBLINK || use->subLinkType == ALL_SUBLINK;
    if (!is_quantified || subquery->columns.size() != 1) // (a, b) IN (...) has no form with one array
        return nullptr;
    if (use->args != NIL) // a correlated one would need an array for each row
        return nullptr;
    if (subquery->is_keys) // send_keys made it, and sends it in its own way
        return nullptr;
    if (rows_of(subquery->rel) > threshold::most_subquery_rows_sent)
        return nullptr;
    const OpExpr* test = AS(OpExpr, test_on(use, subquery->columns));
    if (test == nullptr || !can_send(type_of(nth<Expr>(test->args, 1))))
        return nullptr;
    if (subquery->values.empty()) { // each branch has a copy of the condition, and all share one array
        const Def element{new_column_for(nth<Expr>(test->args, 1)), nth<Expr>(test->args, 1)};
        const int id =
            add_subquery({.rel = project(subquery->rel, {element}), .columns = {element.column}, .on_hub = true});
        subquery->values = {use_subquery(ARRAY_SUBLINK, id)};
    }
    ScalarArrayOpExpr* comparison = makeNode(ScalarArrayOpExpr);
    comparison->opno = test->opno;
    comparison->opfuncid = get_opcode(test->opno);
    comparison->useOr = use->subLinkType == ANY_SUBLINK;
    comparison->inputcollid = test->inputcollid;
    comparison->args = list_of(nth<Expr>(test->args, 0), subquery->values[0]);
    comparison->location = -1;
    return expr_of(comparison);
}

Expr* with_arrays(Expr* condition) {
    return replace_nodes(condition, [](Node* node) {
        return IsA(node, SubPlan) ? as_array_comparison(castNode(SubPlan, node)) : nullptr;
    });
}

Rel* rewrite(const Subtree& filter) {
    if (filter.rel->conditions.all([](const Expr* condition) { return subqueries_in(condition).empty(); }))
        return nullptr;
    return map_expressions(filter.rel, with_arrays);
}

} // namespace

// The caller marks the filter if a source takes it.
const Rule<Subtree> send_subqueries{RuleName("send_subqueries"), rewrite, Credit::where_marked};

} // namespace braid
