// Fetches once what two parts of a query ask of a source in the same words.
//   before: two nodes that each send SELECT id, country FROM customer
//   after:  one result that is computed once, and two nodes that read it
// Requires: the statements read nothing of an enclosing query, which the caller sees to.
// Alone among rules it changes a node, the earlier one, whose parents are already built. That is safe, as nothing has
// been worked out about the hub's share yet.

#include "planner/share_fragments.h"

#include "executor/fragment.h"
#include "query/subquery.h"

namespace braid::planner {
namespace {

void turn_into_reader(Rel* earlier) {
    FragmentSet* set = earlier->fragments;
    const int id = add_subquery({.rel = edit(earlier), .columns = earlier->columns, .is_shared = true});
    set->group = id;
    set->is_repeated = false;
    *earlier = {.op = Op::shared, .columns = earlier->columns, .origins = earlier->columns, .id = id};
}

Rel* rewrite(const RepeatedFragments& repeated) {
    if (repeated.earlier->op == Op::fragments)
        turn_into_reader(repeated.earlier);
    subquery_at(repeated.earlier->id)->rel->fragments->is_sure_to_run |= repeated.is_sure_to_run;
    Rel* reader = edit(repeated.earlier);
    reader->columns = repeated.rel->columns;
    return reader;
}

} // namespace

const Rule<RepeatedFragments> share_fragments{RuleName("share_fragments"), rewrite, Credit::when_applied};

} // namespace braid::planner
