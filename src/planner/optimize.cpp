#include "planner/optimize.h"

#include "cost/constants.h"
#include "planner/lower.h"
#include "planner/place.h"
#include "query/lift.h"
#include "query/reliance.h"
#include "query/settings.h"
#include "remote/traits.h"
#include "rules/normalize/normalize.h"
#include "rules/subqueries/subqueries.h"
#include "rules/unions/extreme_rows.h"
#include "rules/unions/first_elements.h"
#include "rules/unions/in_engine.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid::planner {
namespace {

// Whether one source can run the query as it stands. If that takes its CTEs too, they stay allowed there.
bool try_to_ship_whole(const Rel* root) {
    const Vec<int> subqueries = subqueries_below(root);
    if (!subqueries.any([](int id) { return subquery_at(id)->is_shared; }))
        return is_remote(root) &&
               subqueries.all([&](int id) { return sites_of(subquery_at(id)->rel).meets(sites_of(root)); });
    set_ships_shared(true);
    if (is_remote(root) &&
        subqueries.all([&](int id) { return sites_of(root).within(sites_of(subquery_at(id)->rel)); }))
        return true;
    set_ships_shared(false);
    return false;
}

bool is_correlated_anywhere(const Rel* root) {
    bool found = false;
    each_rel_and_subquery(root, [&](const Rel* rel) { found |= !shape_of(rel).free.empty(); });
    return found;
}

// In the variant's workspace.
void fill_in(Variant& variant, Query* query) {
    const Vec<const Detour*>& detours = variant.choices.detours;
    for (const Detour* detour : detours)
        detour->before_lifting();
    const Lifted lifted = lift(query, &inline_ctes);
    variant.refusal = lifted.refusal;
    if (variant.refusal != nullptr)
        return;
    pg::enforce(workspace->checks); // before any source is contacted
    Subquery& plan = variant.plan;
    plan = {lifted.rel, lifted.columns};
    const Cols needed = Cols::of(plan.columns);
    variant.lifted = parts_of(plan).map([](const Subquery* part) { return part->rel; });
    for (const Detour* detour : detours)
        detour->before_rules(plan);
    variant.can_merge_aggregates = can_merge_aggregates(plan.rel);
    if (variant.choices.merges_aggregates)
        plan.rel = after_rule(merge_aggregates, {plan.rel, needed});
    plan.rel = normalized(plan.rel, needed);
    if (!variant.choices.is_only_estimated)
        allow_contact_with_needed_sites(plan.rel);

    variant.is_whole = try_to_ship_whole(plan.rel);
    if (is_correlated_anywhere(plan.rel)) {
        rewrite_parts(plan, [](Rel* rel, Cols) { return decorrelate(rel); });
        plan.rel = trim(push_conditions(plan.rel, Stage::decorrelated), needed);
        variant.is_whole = try_to_ship_whole(plan.rel);
    }
    if (variant.is_whole) {
        workspace->optional_ctes = {};
    } else if (!detours.any([&](const Detour* detour) { return detour->place(plan); })) {
        rewrite_parts(plan, with_extremes_found_once);
        find_first_elements(plan);
        rewrite_parts(plan, place);
        deduplicate_compared_subqueries(plan.rel);
    }
    rewrite_parts(plan, [](Rel* rel, Cols) { return with_quicker_aggregates_in_engine(rel); });
}

// Tries the planner's own choices.
Variant best_variant(const Search& search, const Choices& given) {
    Variant best = search.exactly(given);
    if (best.refusal != nullptr)
        return best;
    const auto try_also = [&](const Choices& choices) {
        const Variant other = search.exactly(choices);
        if (time_of(other) < time_of(best))
            best = other;
    };
    const Vec<const CommonTableExpr*> optional = best.workspace->optional_ctes;
    if (best.can_merge_aggregates) {
        Choices merged = given;
        merged.merges_aggregates = true;
        try_also(merged);
    }
    // A CTE that is used twice is either fetched once, or inlined so that each use can be filtered at the sources.
    const int first_tried = Max(optional.size() - threshold::most_cte_trials, 0);
    for (int index = optional.size() - 1; index >= first_tried; --index) {
        Choices inlined = best.choices;
        inlined.inlined_ctes.push(optional[index]);
        try_also(inlined);
    }
    return best;
}

} // namespace

Variant Search::exactly(const Choices& choices) const {
    Variant variant{new_workspace(parameters), choices};
    variant.workspace->inlined_ctes = choices.inlined_ctes;
    with_workspace(variant.workspace, [&] { fill_in(variant, query); });
    return variant;
}

Variant Search::best(const Choices& given) const {
    if (features.empty())
        return best_variant(*this, given);
    Search without_last = *this;
    without_last.features.erase(features.size() - 1);
    return features.back()->choose(without_last, given);
}

// Then a second pass over the conditions would change nothing.
bool is_one_plain_table(const Rel* root) {
    return shape_of(root).subqueries.empty() && (workspace->fired & ~prune_branches.name.bit()) == 0 &&
           !any_rel(root, [](const Rel* rel) {
               return rel->op == Op::view || rel->inputs.size() > 1 || !rel->unapplied.empty();
           });
}

Rel* normalized(Rel* root, Cols needed) {
    root = push_conditions(root, Stage::declared);
    check_required_filters(root);
    root = trim(root, needed);
    return is_one_plain_table(root) ? root : trim(push_conditions(root, Stage::dissolved), needed);
}

// Planning asks a source about its collations and functions only if this execution will contact it anyway.
void allow_contact_with_needed_sites(const Rel* root) {
    Vec<const Rel*> skippable;
    Vec<const Rel*> scans;
    each_rel_and_subquery(root, [&](const Rel* rel) {
        if (rel->op == Op::filter && rel->input()->op == Op::scan && may_be_skipped(rel->input(), rel->conditions))
            skippable.push(rel->input());
        if (rel->op == Op::scan && !skippable.contains(rel))
            scans.push(rel);
    });
    for (const bool is_replicated : {false, true}) {
        for (const Rel* scan : scans) {
            const Vec<Copy>& copies = scan->table->copies;
            if ((copies.size() > 1) != is_replicated ||
                copies.any([](const Copy& copy) { return workspace->sites[copy.site].will_be_contacted; }))
                continue;
            const Vec<Copy> up = copies.where([&](const Copy& copy) {
                return !is_replicated || !remote::link_to(workspace->sites[copy.site].server).is_down;
            });
            allow_contact((up.empty() ? copies : up)[0].site);
        }
    }
}

void name_outputs_after(const Query* original, Query* query) {
    int position = 0;
    for (const TargetEntry* named : each<TargetEntry>(original->targetList)) {
        if (named->resjunk)
            continue;
        auto* target = nth<TargetEntry>(query->targetList, position);
        ++position;
        target->resname = named->resname;
        target->resorigtbl = named->resorigtbl;
        target->resorigcol = named->resorigcol;
    }
    query->canSetTag = original->canSetTag;
    query->queryId = original->queryId;
    query->stmt_location = original->stmt_location;
    query->stmt_len = original->stmt_len;
}

HubQuery optimize(const Vec<Query*>& forms, ParamListInfo parameters, bool is_whole_statement,
                  const Vec<Alternatives*>& features, Vec<FragmentSet*>& sets) {
    HubQuery result{};
    const int earlier_reliances = count_reliances();
    Query* query = forms[0];
    Variant best = Search{query, parameters, features, &result.notes}.best({});
    for (int index = 1; index < forms.size(); ++index) {
        Notes notes{};
        const Variant other = Search{forms[index], parameters, features, &notes}.best({});
        if (time_of(other) < time_of(best)) {
            query = forms[index];
            best = other;
            result.notes = notes;
        }
    }
    result.workspace = best.workspace;
    result.refusal = best.refusal;
    keep_reliances_of(best.refusal == nullptr ? best.workspace : nullptr, earlier_reliances);
    if (best.refusal != nullptr)
        return result;
    with_workspace(best.workspace, [&] {
        for (Alternatives* feature : features)
            feature->note_chosen(best, query);
        const HubShare share = cut(best.plan, is_whole_statement, result.notes, best.choices.detours);
        result.refusal = share.refusal;
        if (share.refusal != nullptr)
            return;
        result.query = lower(share.rel, best.plan.columns, sets);
        name_outputs_after(query, result.query);
    });
    return result;
}

} // namespace braid::planner
