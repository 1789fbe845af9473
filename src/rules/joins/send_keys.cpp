// Filters one side of a join at its sources by the keys of the other, which the hub fetches first.
//   before: customer c JOIN sales s ON s.customer_id = c.id WHERE c.email = '...'
//   after:  each branch of sales: WHERE customer_id = ANY (the ids of those customers); the hub still joins
// The *target* is the side that is filtered, here sales, and the *partner* gives the keys.
// Requires: the partner is computed once, so that the join meets the very rows that gave the keys. The caller shares
// it. Also, the target's rows without a match are of no use. The caller therefore never offers the preserved side of an
// outer or anti join: in `sales LEFT JOIN customer`, a sale without a customer must stay.
// It is right because a dropped row equals no key, and so would have found no match. As the join remains, the filter
// may let more through, which it does when the keys turn out too many: then their range is sent.

#include "cost/constants.h"
#include "cost/selectivity.h"
#include "query/subquery.h"
#include "rules/joins/joins.h"
#include "rules/joins/key_filters.h"

namespace braid {
namespace {

// The condition as `value of the target = value of the partner`, if it is one that keys can be sent for.
Comparison as_key_equality(const Expr* condition, const MatchedInput& input) {
    const Comparison equality = as_comparison(condition, outputs(input.target));
    if (!equality.is_equality()) // no list of keys covers s.amount > c.credit
        return {};
    if (is_volatile(condition)) // the keys and the join would see different values of c.id + random()
        return {};
    if (!subqueries_in(condition).empty()) // it would be run for the keys and again for the join
        return {};
    const Cols of_partner = columns_in(equality.right);
    if (of_partner.empty()) // s.customer_id = 7 is an ordinary filter
        return {};
    // With s.id = c.id + outer.n, the keys would differ for each row of a third table.
    if (!of_partner.within(outputs(input.partner)) || !columns_in(equality.left).within(outputs(input.target)))
        return {};
    return equality;
}

// The second key of a join often lets nearly all rows through, and then only costs its array.
Vec<Expr*> without_needless(const Vec<Expr*>& filters, const Rel* target) {
    const Vec<Expr*> narrowing =
        filters.where([&](Expr* keys) { return selectivity(target, {keys}) < threshold::largest_share_by_keys; });
    return narrowing.empty() ? filters : narrowing;
}

// Each equality gives a filter of its own. A join on (a, b) then lets through mixed pairs, which the hub drops.
Rel* rewrite(const MatchedInput& input) {
    Vec<Expr*> filters;
    for (const Expr* condition : input.matching) {
        const Comparison equality = as_key_equality(condition, input);
        if (!equality)
            continue;
        // Null if the keys' type cannot be sent, or if the target's value may fail, as 1 / s.qty may.
        if (Expr* is_among_keys = key_filter(input.partner, input.target, equality, KeyUse::filter))
            filters.push(is_among_keys);
    }
    Rel* result = input.target;
    for (Expr* is_among_keys : filters.size() > 1 ? without_needless(filters, input.target) : filters)
        if (Rel* narrowed = restricted_at_sources(result, is_among_keys)) // null if no source takes the filter
            result = narrowed;
    return result != input.target ? made_by(send_keys.name, result) : nullptr;
}

} // namespace

const Rule<MatchedInput> send_keys{RuleName("send_keys"), rewrite, Credit::where_marked};

} // namespace braid
