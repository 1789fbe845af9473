// Chooses where aggregate_early pays inside one statement for a columnar engine, which joins all the rows of a fact
// table before it groups them.
//   before: SELECT c.country, sum(s.amount) FROM sales s JOIN customer c ON c.id = s.customer_id GROUP BY 1
//   after:  SELECT c.country, sum(s.sum) FROM (SELECT customer_id, sum(amount) FROM sales GROUP BY 1) s JOIN ...
// Grouping a row takes about half as long as joining and grouping it. So it pays if few groups are left, unless the
// joins would have dropped most rows first.

#include "rules/unions/in_engine.h"
#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/time.h"
#include "query/expr.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid {
namespace {

int largest_member(const Region& region) {
    int largest = 0;
    for (int index = 1; index < region.members.size(); ++index)
        if (rows_of(region.members[index].rel) > rows_of(region.members[largest].rel))
            largest = index;
    return largest;
}

// A member that only picks rows of the target, as the days of one year do, is joined to it first. Its key then need not
// be one of the partial groups'. Returns the target's new position.
int join_filtering_members(Region& region, int target, Cols needed) {
    for (int index = region.members.size() - 1; index >= 0; --index) {
        const Member& member = region.members[index];
        if (index == target || member.kind != JoinKind::inner || !shape_of(member.rel).free.empty())
            continue;
        const Cols own = outputs(member.rel);
        const Cols both = own | outputs(region.members[target].rel);
        const auto joins_both = [&](Expr* term) {
            return columns_in(term).meets(own) && columns_in(term).within(both);
        };
        const Vec<Expr*> conditions = region.conditions.where(joins_both);
        Region rest = region;
        rest.conditions = region.conditions.where([&](Expr* term) { return !joins_both(term); });
        if (conditions.empty() || rest.used_columns(needed | columns_of(region.defs)).meets(own))
            continue;
        if (index == 0 && region.members[1].kind != JoinKind::inner) // the first member must be inner
            continue;
        rest.members[target].rel = join({region.members[target], member}, conditions);
        rest.members.erase(index);
        region = rest;
        target -= index < target ? 1 : 0;
    }
    return target;
}

double partial_groups(const Rel* early, const Rel* target) {
    double groups = rows_of(target);
    each_rel(early, [&](const Rel* part) {
        const Rel* below = part->is_partial ? part->input() : nullptr;
        if (below != nullptr && (below == target || (below->op == Op::project && below->input() == target)))
            groups = rows_of(part);
    });
    return groups;
}

Rel* aggregated_early(Rel* aggregate) {
    Region region = flatten(aggregate->input(),
                            [](const Rel* rel) { return rel->op == Op::filter && rel->input()->op == Op::scan; });
    if (region.members.size() < 2)
        return nullptr;
    int target = largest_member(region);
    if (region.members[target].kind != JoinKind::inner || !shape_of(region.members[target].rel).free.empty() ||
        rows_of(region.members[target].rel) < threshold::least_rows_aggregated_in_engine)
        return nullptr;
    target = join_filtering_members(region, target, shape_of(aggregate).reads);
    const Rel* rows = region.members[target].rel;
    if (region.members.size() < 2 || rows_of(aggregate->input()) < rows_of(rows) * threshold::least_share_joined)
        return nullptr;
    Rel* early = run_rule(aggregate_early, {aggregate, region, target, [](Rel* partial) { return partial; }});
    if (early == nullptr || partial_groups(early, rows) * threshold::least_reduction_in_engine > rows_of(rows))
        return nullptr;
    return sites_of(early) == sites_of(aggregate) ? early : nullptr;
}

Rel* visit(Rel* rel) {
    const bool may_gain =
        rel->op == Op::aggregate && !shape_of(rel).has_relay && is_remote(rel) && sites_of(rel).list().all(is_columnar);
    if (Rel* early = may_gain ? aggregated_early(rel) : nullptr)
        return early;
    if (Rel* by_order = may_gain ? run_rule(find_extreme_by_order, {rel}) : nullptr)
        return by_order;
    Rel* changed = map_inputs(rel, visit);
    if (changed != rel && is_remote(rel) && !is_remote(changed))
        changed = rel;
    Rel* in_bitmaps = may_gain ? run_rule(count_in_bitmaps, {changed}) : nullptr;
    return in_bitmaps != nullptr ? in_bitmaps : changed;
}

} // namespace

Rel* with_quicker_aggregates_in_engine(Rel* root) {
    for (Site site = 0; site < workspace->sites.size(); ++site)
        if (is_columnar(site))
            return visit(root);
    return root;
}

} // namespace braid
