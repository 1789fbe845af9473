// Has the engine look for a minimum or maximum as the first row of an order. It then starts with the most promising
// block, and skips those whose bounds cannot beat what it has found.
//   before: SELECT max(amount) FROM sales WHERE channel = 'online'
//   after:  SELECT max(amount) FROM (SELECT amount FROM sales WHERE channel = 'online'
//                                    ORDER BY amount DESC NULLS LAST LIMIT 1)
// Requires: it is the only aggregate, since a count beside it would see one row; and the conditions cannot fail, as
// most rows are no longer tested.
// It pays only if many rows pass, for then one of them is near its block's bound.

#include "catalog/source_kind.h"
#include "catalog/tables.h"
#include "cost/constants.h"
#include "cost/rows.h"
#include "query/build.h"
#include "query/split.h"
#include "rules/unions/in_engine.h"
#include "writer/writer.h"

namespace braid {
namespace {

bool is_filtered_table_of_engine(const Rel* rel) {
    return rel->op == Op::filter && rel->input()->op == Op::scan &&
           catalog::kind_of(catalog::server_of(rel->input()->table->relid)).own_storage != nullptr;
}

// Zero unless the call is the minimum or maximum of a column whose blocks have bounds in the hub's order.
Col bounded_column(const Aggref* call) {
    if (call == nullptr || call->aggfilter != nullptr || !OidIsValid(order_of_extreme(call)))
        return 0;
    const Col column = as_column(nth<TargetEntry>(call->args, 0)->expr);
    return column != 0 && has_exact_equality(column) && !OidIsValid(type_of(column).collation) ? column : 0;
}

Rel* rewrite(const Subtree& subject) {
    Rel* extreme = subject.rel;
    if (!extreme->is_scalar_aggregate() || extreme->defs.size() != 1 || !is_filtered_table_of_engine(extreme->input()))
        return nullptr;
    Rel* rows = extreme->input();
    const Aggref* call = AS(Aggref, extreme->defs[0].value);
    const Col column = bounded_column(call);
    if (column == 0 || !stands_alone(extreme) || rows->conditions.any(may_fail))
        return nullptr;
    // A condition on the column itself keeps the rows from their blocks' bounds.
    if (columns_in(rows->conditions).has(column) || rows_of(rows) < threshold::least_rows_for_extreme_by_order)
        return nullptr;
    Key order = default_key(column);
    order.ordering = order_of_extreme(call);
    order.nulls_first = false;
    Rel* by_order = with_inputs(extreme, {sort(rows, {order}, nullptr, bigint(1))});
    return sites_of(by_order) == sites_of(extreme) ? made_by(find_extreme_by_order.name, by_order) : nullptr;
}

} // namespace

const Rule<Subtree> find_extreme_by_order{RuleName("find_extreme_by_order"), rewrite, Credit::where_marked};

} // namespace braid
