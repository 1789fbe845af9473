// Limits one input of a join to the rows that can be among the first.
//   before: sales s LEFT JOIN item i ON i.id = s.item_id ORDER BY s.amount LIMIT 2
//   after:  (sales ORDER BY amount LIMIT 2) s LEFT JOIN item i ... ORDER BY s.amount LIMIT 2
// Requires: the order reads that input only, and no join can drop one of its rows. A left join cannot, nor can a join
// along a foreign key that is never null. One that repeats rows does no harm, as the limit is applied again.

#include "rules/key_joins.h"
#include "rules/unions/top_rows.h"
#include "rules/unions/unions.h"

namespace braid {
namespace {

Rel* rewrite(const Subtree& subject) {
    Rel* sort = subject.rel;
    if (sort->count() == nullptr || !can_copy_sort(sort) || !can_flatten(sort->input()))
        return nullptr;
    Rel* joins = below_key_joins(sort->input(), columns_of(sort->order), /*exactly_once=*/false, [&](Rel* member) {
        return made_by(push_top_rows_below_joins.name, without_offset(sort, member));
    });
    return joins != nullptr ? with_inputs(sort, {joins}) : nullptr;
}

} // namespace

const Rule<Subtree> push_top_rows_below_joins{RuleName("push_top_rows"), rewrite, Credit::where_marked};

} // namespace braid
