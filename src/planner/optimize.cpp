#include "planner/optimize.h"

#include <cmath>

#include "cost/constants.h"
#include "cost/time.h"
#include "offload/choice.h"
#include "offload/move_to_engine.h"
#include "planner/lower.h"
#include "planner/place.h"
#include "query/lift.h"
#include "query/reliance.h"
#include "query/settings.h"
#include "remote/traits.h"
#include "rules/normalize/normalize.h"
#include "rules/subqueries/subqueries.h"
#include "rules/unions/unions.h"
#include "stored/advisor/record.h"
#include "stored/rules/rules.h"
#include "writer/writer.h"

namespace braid::planner {
namespace {

// Rewrites that may or may not pay, and that change so much that only planning both forms tells.
struct Choices {
    Vec<const CommonTableExpr*> inlined_ctes;
    bool merges_aggregates = false;
    Oid engine = InvalidOid;
};

struct Variant {
    Workspace* workspace;
    Choices choices;
    const StoredChoice* stored; // as it was before planning
    Subquery plan;
    Text refusal = nullptr; // why the query cannot be rewritten at all
    bool can_merge_aggregates = false;
    bool is_whole = false; // one source runs it all
    Vec<Rel*> lifted;      // the query and its subqueries, before any rule
};

double time_of(const Variant& variant) {
    double time = INFINITY;
    if (variant.refusal == nullptr)
        with_workspace(variant.workspace, [&] { time = time_of(variant.plan.rel, Cols::of(variant.plan.columns)); });
    return time;
}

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

// Passes the query and each of its subqueries, the innermost first, through a step. Says whether any changed.
template <typename Step> bool apply(Subquery& plan, Step step) {
    bool changed = false;
    for (Subquery* part : subqueries_below(plan.rel).map(subquery_at) + Vec<Subquery*>{&plan}) {
        Rel* result = step(part->rel, Cols::of(part->columns));
        if (result == part->rel)
            continue;
        replace_plan(part, result);
        changed = true;
    }
    return changed;
}

// Placing again gives the engine what it can take of the operators above those that were moved.
void place_with_engine(Subquery& plan, Oid engine) {
    set_engine(site_for(engine, InvalidOid));
    apply(plan, place);
    if (can_start_again(plan) && apply(plan, offload))
        apply(plan, [](Rel* rel, Cols needed) { return is_offloaded(rel) ? place(rel, needed) : rel; });
}

// In the variant's workspace.
void fill_in(Variant& variant, Query* query) {
    const Lifted lifted = lift(query, &inline_ctes);
    variant.refusal = lifted.refusal;
    if (variant.refusal != nullptr)
        return;
    pg::enforce(workspace->checks); // before any source is contacted
    Subquery& plan = variant.plan;
    plan = {lifted.rel, lifted.columns};
    const Cols needed = Cols::of(plan.columns);
    variant.lifted = subqueries_below(plan.rel).map([](int id) { return subquery_at(id)->rel; }) + Vec<Rel*>{plan.rel};
    if (variant.stored != nullptr) {
        const auto use_summaries = [](Rel* rel, Cols read) { return after_rule(stored::use_summaries, {rel, read}); };
        tentatively([&] { return apply(plan, use_summaries); });
        apply(plan, [](Rel* rel, Cols read) { return after_rule(stored::use_caches, {rel, read}); });
    }
    variant.can_merge_aggregates = can_merge_aggregates(plan.rel);
    if (variant.choices.merges_aggregates)
        plan.rel = after_rule(merge_aggregates, {plan.rel, needed});
    plan.rel = normalized(plan.rel, needed);
    if (variant.stored == nullptr || !variant.stored->is_only_estimated)
        allow_contact_with_needed_sites(plan.rel);

    variant.is_whole = try_to_ship_whole(plan.rel);
    if (is_correlated_anywhere(plan.rel)) {
        apply(plan, [](Rel* rel, Cols) { return decorrelate(rel); });
        plan.rel = trim(push_conditions(plan.rel, Stage::decorrelated), needed);
        variant.is_whole = try_to_ship_whole(plan.rel);
    }
    if (variant.is_whole) {
        workspace->optional_ctes = {};
    } else if (OidIsValid(variant.choices.engine)) {
        place_with_engine(plan, variant.choices.engine);
    } else {
        apply(plan, place);
        deduplicate_compared_subqueries(plan.rel);
    }
}

Variant plan_variant(Query* query, ParamListInfo parameters, const Choices& choices, const StoredChoice* stored) {
    Variant variant{new_workspace(parameters), choices, stored};
    variant.workspace->stored = stored != nullptr ? make<StoredChoice>(*stored) : nullptr;
    variant.workspace->inlined_ctes = choices.inlined_ctes;
    with_workspace(variant.workspace, [&] { fill_in(variant, query); });
    return variant;
}

Variant best_variant(Query* query, ParamListInfo parameters, const StoredChoice* stored) {
    Variant best = plan_variant(query, parameters, {}, stored);
    if (best.refusal != nullptr)
        return best;
    const auto try_also = [&](const Choices& choices) {
        const Variant other = plan_variant(query, parameters, choices, stored);
        best = time_of(other) < time_of(best) ? other : best;
    };
    const Vec<const CommonTableExpr*> optional = best.workspace->optional_ctes;
    if (best.can_merge_aggregates)
        try_also({.merges_aggregates = true});
    // A CTE that is used twice is either fetched once, or inlined so that each use can be filtered at the sources.
    for (int index = optional.size() - 1; index >= Max(optional.size() - threshold::most_cte_trials, 0); --index)
        try_also(
            {best.choices.inlined_ctes + Vec<const CommonTableExpr*>{optional[index]}, best.choices.merges_aggregates});
    return best;
}

// Plans the query with the stored results that come first, then with each of their rivals, then without summaries.
Variant best_use_of_stored(Query* query, ParamListInfo parameters) {
    Variant best = best_variant(query, parameters, make<StoredChoice>());
    const StoredChoice first = *best.workspace->stored;
    for (int index = 0; index < Min(first.rivals.size(), threshold::most_rival_trials); ++index) {
        const Variant other = best_variant(query, parameters, make<StoredChoice>(true, first.rivals[index]));
        best = !other.workspace->stored->uses.empty() && time_of(other) < time_of(best) ? other : best;
    }
    StoredChoice& chosen = *best.workspace->stored;
    if (!chosen.uses_summary)
        return best;
    // A summary spares the sources, and its size is known. So they must be clearly quicker to be asked instead.
    const double to_beat = time_of(best) / (chosen.adds_live_rows ? 1 : threshold::least_speed_up_over_summary) -
                           threshold::least_summary_gain_ms;
    if (to_beat <= 0 ||
        time_of(best_variant(query, parameters, make<StoredChoice>(false, InvalidOid, true))) >= to_beat)
        return best;
    Variant direct = best_variant(query, parameters, make<StoredChoice>(false));
    for (const StoredUse& use : chosen.uses)
        direct.workspace->stored->refusals.push({use.relid, "the sources are estimated to be quicker"});
    return direct;
}

Variant with_or_without_engine(const Variant& usual, Query* query, ParamListInfo parameters, Text& note) {
    if (!settings::may_offload() || usual.refusal != nullptr || usual.is_whole)
        return usual;
    const double usual_time = time_of(usual);
    Choices choices = usual.choices;
    with_workspace(usual.workspace, [&] { choices.engine = engine_to_try(usual_time, note); });
    if (!OidIsValid(choices.engine))
        return usual;
    const Variant other = plan_variant(query, parameters, choices, usual.stored);
    bool is_preferred = false;
    if (other.refusal == nullptr)
        with_workspace(other.workspace, [&] { is_preferred = prefers_engine(other.plan, usual_time, note); });
    return is_preferred ? other : usual;
}

} // namespace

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
        auto* target = nth<TargetEntry>(query->targetList, position++);
        target->resname = named->resname;
        target->resorigtbl = named->resorigtbl;
        target->resorigcol = named->resorigcol;
    }
    query->canSetTag = original->canSetTag;
    query->queryId = original->queryId;
    query->stmt_location = original->stmt_location;
    query->stmt_len = original->stmt_len;
}

HubQuery optimize(Query* query, ParamListInfo parameters, bool is_whole_statement, bool may_use_stored,
                  Vec<FragmentSet*>& sets) {
    HubQuery result{};
    const int earlier_reliances = count_reliances();
    const Variant usual =
        may_use_stored ? best_use_of_stored(query, parameters) : best_variant(query, parameters, nullptr);
    const Variant best = with_or_without_engine(usual, query, parameters, result.notes.offload);
    result.workspace = best.workspace;
    result.refusal = best.refusal;
    keep_reliances_of(best.refusal == nullptr ? best.workspace : nullptr, earlier_reliances);
    if (best.refusal != nullptr)
        return result;
    with_workspace(best.workspace, [&] {
        if (const int calls = stored::calls_to_record(query))
            as_estimate([&] { stored::record_query(best.lifted, calls, time_of(best)); });
        const HubShare share = cut(best.plan, is_whole_statement, result.notes);
        result.refusal = share.refusal;
        if (share.refusal != nullptr)
            return;
        result.query = lower(share.rel, best.plan.columns, sets);
        name_outputs_after(query, result.query);
    });
    return result;
}

} // namespace braid::planner
