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

// Whether the test is a = b, of two columns that are never null. Then NOT IN is a plain anti join.
bool is_never_unknown(const Expr* test, const Region& region, const Rel* inner) {
    const ColumnPair pair = as_equal_columns(test);
    const int index = pair ? region.member_with(pair.left) : -1;
    return index >= 0 && region.members[index].kind == JoinKind::inner && outputs(inner).has(pair.right) &&
           is_never_null(region.members[index].rel, pair.left) && is_never_null(inner, pair.right);
}

// The member that stands for the condition; its `rel` is null if there is none.
Member as_member(const Expr* condition, const Region& region) {
    const bool is_negated = is_notclause(condition);
    const SubPlan* use = AS(SubPlan, is_negated ? get_notclausearg(condition) : condition);
    if (use == nullptr || (use->subLinkType != EXISTS_SUBLINK && use->subLinkType != ANY_SUBLINK))
        return {};
    if (keys_in(expr_of(use)) != nullptr) // send_keys made it, for a source
        return {};
    if (shape_of(subquery_at(use->plan_id)->rel).is_volatile) // it would no longer run for each row
        return {};
    if (!columns_in(condition).meets(region.columns())) // it is tested once, and may spare the whole block
        return {};

    const Subquery subquery = opened_copy(use);
    Member member{subquery.rel, is_negated ? JoinKind::anti : JoinKind::semi};
    if (use->subLinkType == EXISTS_SUBLINK) {
        member.rel = for_existence(member.rel);
    } else {
        Expr* test = test_on(use, subquery.columns);
        const bool may_be_unknown = is_negated && !is_never_unknown(test, region, subquery.rel);
        // Such a join cannot be hashed, while an uncorrelated subquery can.
        if (may_be_unknown && use->args == NIL)
            return {};
        member.on = conjuncts(may_be_unknown ? is_not_false(test) : test);
    }
    return pull_up_correlation(member, region.columns()) ? member : Member{};
}

Rel* rewrite(const JoinBlock& block) {
    if (block.region.conditions.all([](const Expr* condition) { return subqueries_in(condition).empty(); }))
        return nullptr;
    Region region{block.region.members};
    for (Expr* condition : block.region.conditions) {
        const Member member = as_member(condition, region);
        if (member.rel != nullptr)
            region.members.push(member);
        else
            region.conditions.push(condition);
    }
    return region.members.size() > block.region.members.size() ? region.joins() : nullptr;
}

} // namespace

const Rule<JoinBlock> join_subqueries{RuleName("join_subqueries"), rewrite, Credit::when_applied};

} // namespace braid
