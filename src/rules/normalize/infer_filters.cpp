// Copies a filter on one column to the columns that are joined to it, where it can prune and use an index.
//   before: WHERE s.sold_on = d.d_date AND d.d_date >= '2026-01-01'
//   after:  ... AND s.sold_on >= '2026-01-01'
// Requires: equal values of the two columns cannot be told apart, and the filter cannot fail on the new rows.
// 1.0 = 1.00, but a filter on scale(x) passes only one of them.
// Into an outer, semi or anti join it is copied only towards the joined side: the other keeps its unmatched rows.

#include "query/subquery.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

// `all` are the columns of the block. Others come from an enclosing query, and are as good as constants.
bool can_be_copied_from(const Expr* filter, Col column, Cols all) {
    if ((columns_in(filter) & all) != Cols::only(column))
        return false;
    // The copy meets rows that the join would have dropped first.
    if (is_volatile(filter) || may_fail(filter))
        return false;
    // These would be worked out once more for each copy.
    if (has_correlated_subquery(filter) || keys_in(filter) != nullptr)
        return false;
    return !IsA(filter, NullTest); // the equality says as much
}

// The filters' copies for columns among `targets`, less those already among `equalities`, which hold
// wherever the copies will.
Vec<Expr*> new_copies(const Vec<Expr*>& equalities, const Vec<Expr*>& filters, Cols targets, Cols all) {
    Vec<Expr*> copies;
    for (const Expr* equality : equalities) {
        const ColumnPair pair = as_identical_columns(equality);
        if (!pair)
            continue;
        for (const auto& [from, to] : {pair, pair.reversed()}) {
            if (!targets.has(to))
                continue;
            for (Expr* filter : filters) {
                if (filter == equality || !can_be_copied_from(filter, from, all))
                    continue;
                Expr* copy = substitute(filter, {{from, var(to)}});
                if (!contains_equal(equalities, copy) && !contains_equal(copies, copy))
                    copies.push(copy);
            }
        }
    }
    return copies;
}

Rel* rewrite(const JoinBlock& block) {
    if (block.region.members.size() < 2)
        return nullptr;
    Region region = block.region;
    const Cols all = region.columns();
    const auto movable = [&](const Vec<Expr*>& filters) {
        return filters.where([&](Expr* filter) { return block.may_move_correlated || columns_in(filter).within(all); });
    };
    bool has_copied = false;
    // A copy may be copied in turn, along a chain of joins.
    for (;;) {
        const Vec<Expr*> copies = new_copies(region.conditions, movable(region.conditions), all, all);
        if (copies.empty())
            break;
        region.conditions.append(copies);
        has_copied = true;
    }
    for (Member& member : region.members) {
        const Vec<Expr*> filters = movable(region.conditions + member.on);
        const Vec<Expr*> copies = new_copies(member.on, filters, outputs(member.rel), all);
        member.on.append(copies);
        has_copied |= !copies.empty();
    }
    return has_copied ? region.joins() : nullptr;
}

} // namespace

const Rule<JoinBlock> infer_filters{RuleName("infer_filters"), rewrite, Credit::when_applied};

} // namespace braid
