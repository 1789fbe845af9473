// Turns an IN, EXISTS or NOT EXISTS among the conditions into a semi or anti join.
//   before: WHERE EXISTS (SELECT FROM sales s WHERE s.customer_id = c.id AND s.amount > 9)
//   after:  SEMI JOIN (SELECT FROM sales s WHERE s.amount > 9) ON s.customer_id = c.id
// Requires: the subquery reads outer columns only in its own top conditions, and is not volatile.
// NOT IN is an anti join only on "equal or unknown": with a NULL on either side, no row qualifies.

#include "query/facts.h"
#include "query/subquery.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

// Neither order, nor duplicates, nor a positive limit changes whether there is a row.
Rel* for_existence(Rel* rel) {
    const Const* count = rel->op == Op::sort ? AS(Const, rel->count()) : nullptr;
    const bool is_harmless_sort =
        rel->op == Op::sort && rel->offset() == nullptr &&
        (rel->count() == nullptr || (count != nullptr && DatumGetInt64(count->constvalue) > 0));
    const bool is_grouping = rel->op == Op::aggregate && !rel->keys.empty() && rel->sets.empty();
    return is_harmless_sort || is_grouping || rel->op == Op::project ? for_existence(rel->input()) : rel;
}

Expr* is_not_false(Expr* condition) {
    BooleanTest* test = makeNode(BooleanTest);
    test->arg = condition;
    test->booltesttype = IS_NOT_FALSE;
    test->location = -1;
    return expr_of(test);
}

bool is_never_unknown(const Expr* test, const Region& region, const Rel* inner) {
    const ColumnPair pair = as_equal_columns(test);
    const int index = pair ? region.member_with(pair.left) : -1;
    return index >= 0 && region.members[index].kind == JoinKind::inner && outputs(inner).has(pair.right) &&
           is_never_null(region.members[index].rel, pair.left) && is_never_null(inner, pair.right);
}

bool try_to_join(Region& region, const Expr* condition) {
    const bool is_negated = is_notclause(condition);
    const SubPlan* use = AS(SubPlan, is_negated ? get_notclausearg(condition) : condition);
    if (use == nullptr || (use->subLinkType != EXISTS_SUBLINK && use->subLinkType != ANY_SUBLINK) ||
        keys_in(expr_of(use)) != nullptr || shape_of(subquery_at(use->plan_id)->rel).is_volatile ||
        !columns_in(condition).meets(region.columns()))
        return false;

    const Subquery subquery = opened_copy(use);
    Member member{subquery.rel, is_negated ? JoinKind::anti : JoinKind::semi};
    if (use->subLinkType == EXISTS_SUBLINK) {
        member.rel = for_existence(member.rel);
    } else {
        Expr* test = test_on(use, subquery.columns);
        const bool may_be_unknown = is_negated && !is_never_unknown(test, region, subquery.rel);
        // Such a join cannot be hashed, while an uncorrelated subquery can.
        if (may_be_unknown && use->args == NIL)
            return false;
        member.on = conjuncts(may_be_unknown ? is_not_false(test) : test);
    }
    if (!pull_up_correlation(member, region.columns()))
        return false;
    region.members.push(member);
    return true;
}

} // namespace

void join_subqueries(Region& region) {
    const int before = region.members.size();
    if (is_enabled(Rule::join_subqueries))
        region.conditions = region.conditions.where([&](Expr* condition) { return !try_to_join(region, condition); });
    if (region.members.size() > before)
        note_fired(Rule::join_subqueries);
}

} // namespace braid
