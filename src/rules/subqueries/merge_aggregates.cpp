// Computes aggregates over the same tables in one scan, even where their conditions differ.
//   before: SELECT (SELECT count(*) FROM sales WHERE quantity < 5), (SELECT avg(amount) FROM sales WHERE quantity > 9)
//   after:  SELECT count(*) FILTER (WHERE quantity < 5), avg(amount) FILTER (WHERE quantity > 9)
//           FROM sales WHERE quantity < 5 OR quantity > 9
// Requires: no GROUP BY, since each would have groups of its own, and nothing that may fail: a subquery in an arm of
// a CASE that is never taken would now be computed. Whether it pays depends on indexes, so both forms are planned.

#include "cost/constants.h"
#include "query/build.h"
#include "query/subquery.h"
#include "query/unify.h"
#include "rules/subqueries/subqueries.h"

namespace braid {
namespace {

// One of the original aggregates, over the columns of the scan that it will share.
struct Sharer {
    const Rel* original;
    Vec<Expr*> conditions;
    Vec<Def> calls;
};

// Aggregates over the same tables, which one scan can serve.
struct SharedScan {
    Vec<Member> members;
    Vec<Sharer> sharers;
};

bool can_merge(const Rel* rel) {
    return rel->is_scalar_aggregate() && stands_alone(rel) && !shape_of(rel).is_volatile && !rel->defs.empty();
}

bool is_harmless(const Expr* expr) {
    return !may_fail(expr) && subqueries_in(expr).empty();
}

bool try_to_join(SharedScan& scan, const Region& region, Sharer sharer) {
    Unifier unifier;
    Rel* tables = scan.members.size() == region.members.size()
                      ? unifier.unify(join(scan.members, {}), join(region.members, {}))
                      : nullptr;
    if (tables == nullptr)
        return false;
    sharer.conditions = substitute(sharer.conditions, unifier.renames);
    for (Def& call : sharer.calls)
        call.value = unifier.translated(call.value);
    // A condition between tables that only some have would turn their join into a product.
    const auto has_same_joins = [&](const Sharer& one, const Sharer& other) {
        return one.conditions.all([&](Expr* term) {
            return contains_equal(other.conditions, term) || (is_harmless(term) && !as_equal_columns(term));
        });
    };
    if (!scan.sharers.all(
            [&](const Sharer& other) { return has_same_joins(sharer, other) && has_same_joins(other, sharer); }))
        return false;
    scan.members = scan.members.size() == 1 ? Vec<Member>{{tables}} : members_of(tables);
    scan.sharers.push(sharer);
    return true;
}

// Adds what replaces each of the scan's aggregates.
void merge(const SharedScan& scan, Vec<std::pair<const Rel*, Rel*>>& replacements) {
    const Vec<Expr*> common = scan.sharers[0].conditions.where([&](Expr* term) {
        return scan.sharers.all([&](const Sharer& sharer) { return contains_equal(sharer.conditions, term); });
    });
    Vec<Expr*> alternatives;
    Vec<Def> calls;
    Vec<Vec<Col>> results;
    for (const Sharer& sharer : scan.sharers) {
        const Vec<Expr*> own = sharer.conditions.where([&](Expr* term) { return !contains_equal(common, term); });
        if (!contains_equal(alternatives, all_of(own)))
            alternatives.push(all_of(own));
        results.push(sharer.calls.map([&](const Def& def) {
            Aggref* call = shallow_copy(AS(Aggref, def.value));
            if (!own.empty())
                call->aggfilter = all_of(call->aggfilter != nullptr ? own + Vec<Expr*>{call->aggfilter} : own);
            return define(calls, expr_of(call), type_of(def.column).name);
        }));
    }
    const Rel* row =
        share(aggregate(join(scan.members, common + conjuncts(any_of(alternatives))), {}, calls), columns_of(calls));
    for (int index = 0; index < scan.sharers.size(); ++index) {
        Rel* reader = edit(row);
        reader->columns = scan.sharers[index].calls.map([](const Def& def) { return def.column; });
        reader->origins = results[index];
        replacements.push({scan.sharers[index].original, reader});
    }
}

Vec<SharedScan> find_shared_scans(const Rel* root) {
    Vec<const Rel*> found;
    each_rel_and_subquery(root, [&](const Rel* rel) {
        if (can_merge(rel) && found.size() < threshold::most_merged_aggregates)
            found.push_unique(rel);
    });
    if (found.size() < 2)
        return {};
    Vec<SharedScan> scans;
    for (const Rel* rel : found) {
        const Region region = flatten(rel->input());
        const Sharer sharer{rel, region.conditions, rel->defs.map([&](const Def& def) {
                                return Def{def.column, substitute(def.value, region.defs)};
                            })};
        // One that reads another's result cannot be computed along with it.
        const bool reads_results = !shape_of(rel).subqueries.empty() || any_rel(rel->input(), can_merge);
        if (reads_results ||
            !sharer.calls.all([](const Def& call) { return IsA(call.value, Aggref) && is_harmless(call.value); }))
            continue;
        bool is_placed = false;
        for (SharedScan& scan : scans) {
            is_placed = try_to_join(scan, region, sharer);
            if (is_placed)
                break;
        }
        if (!is_placed)
            scans.push({region.members, {sharer}});
    }
    return scans.where([](const SharedScan& scan) { return scan.sharers.size() > 1; });
}

Rel* replaced(Rel* rel, const Vec<std::pair<const Rel*, Rel*>>& replacements) {
    for (const auto& [original, reader] : replacements)
        if (original == rel)
            return reader;
    return map_inputs(rel, [&](Rel* input) { return replaced(input, replacements); });
}

Rel* rewrite(const Subtree& query) {
    const Vec<int> subqueries = subqueries_below(query.rel);
    Vec<std::pair<const Rel*, Rel*>> replacements;
    for (const SharedScan& scan : find_shared_scans(query.rel))
        merge(scan, replacements);
    if (replacements.empty())
        return nullptr;
    for (const int id : subqueries)
        replace_plan(subquery_at(id), replaced(subquery_at(id)->rel, replacements));
    return replaced(query.rel, replacements);
}

} // namespace

const Rule<Subtree> merge_aggregates{RuleName("merge_aggregates"), rewrite, Credit::when_applied};

bool can_merge_aggregates(const Rel* root) {
    return is_enabled(merge_aggregates.name) && !find_shared_scans(root).empty();
}

} // namespace braid
