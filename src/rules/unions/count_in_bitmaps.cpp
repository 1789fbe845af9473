// Has the engine count distinct integers or dates with a bit for each possible value, instead of in a hash table.
//   before: SELECT channel, count(DISTINCT customer_id) FROM sales GROUP BY 1
//   after:  SELECT channel, braid_count_integers(customer_id) FROM sales GROUP BY 1
// Requires: nothing. If the values lie further apart than their sample, the engine runs the first form after all.
// It pays only if the groups are few, and their bitmaps small beside the rows that fill them.

#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/statistics.h"
#include "query/expr.h"
#include "query/subquery.h"
#include "rules/unions/in_engine.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

// Zero unless the value is count(DISTINCT column).
Col counted_column(const Def& def) {
    const Aggref* call = AS(Aggref, def.value);
    if (call == nullptr || call->aggfnoid != F_COUNT_ANY || call->aggdistinct == NIL || call->aggorder != NIL)
        return 0;
    return as_column(nth<TargetEntry>(call->args, 0)->expr);
}

// Empty if the column is computed anywhere, or comes from a table without a sample.
SampledRange range_of(const Rel* rows, Col column) {
    SampledRange range;
    bool is_known = true;
    each_rel(rows, [&](const Rel* rel) {
        if (definition_of(rel->defs, column) != nullptr)
            is_known = false;
        if (!rel->inputs.empty() || !rel->columns.contains(column))
            return;
        const SampledRange part = rel->op == Op::scan ? sampled_range(rel, column) : SampledRange();
        is_known = is_known && !part.empty();
        range = {Min(range.lowest, part.lowest), Max(range.highest, part.highest)};
    });
    return is_known ? range : SampledRange();
}

Rel* rewrite(const Subtree& subject) {
    Rel* aggregate = subject.rel;
    const Vec<Col> counted = aggregate->defs.map(counted_column).where([](Col column) { return column != 0; });
    if (counted.empty() || !stands_alone(aggregate))
        return nullptr;
    const double rows = rows_of(aggregate->input());
    const double groups = rows_of(aggregate);
    if (groups > threshold::most_groups_with_bitmaps || groups * threshold::least_rows_in_a_bitmap > rows)
        return nullptr;
    const double most_bits = Min(rows * threshold::most_bits_for_a_row, threshold::most_bits_in_bitmaps);
    const Vec<Col> dense = counted.where([&](Col column) {
        const SampledRange range = range_of(aggregate->input(), column);
        return !range.empty() && groups * (range.highest - range.lowest) <= most_bits;
    });
    if (dense.empty())
        return nullptr;
    Rel* marked = edit(aggregate);
    marked->dense_columns = Cols::of(dense);
    return made_by(count_in_bitmaps.name, marked);
}

} // namespace

const Rule<Subtree> count_in_bitmaps{RuleName("count_in_bitmaps"), rewrite, Credit::where_marked};

} // namespace braid
