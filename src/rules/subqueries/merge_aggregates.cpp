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
struct Part {
    const Rel* original;
    Vec<Expr*> conditions;
    Vec<Def> calls;
};

// Aggregates over the same tables, which one scan can serve.
struct Family {
    Vec<Member> members;
    Vec<Part> parts;
};

bool can_merge(const Rel* rel) {
    return rel->is_scalar_aggregate() && stands_alone(rel) && !shape_of(rel).is_volatile && !rel->defs.empty();
}

bool is_harmless(const Expr* expr) {
    return !may_fail(expr) && subqueries_in(expr).empty();
}

bool try_to_join(Family& family, const Region& region, Part part) {
    Unifier unifier;
    Rel* tables = family.members.size() == region.members.size()
                      ? unifier.unify(join(family.members, {}), join(region.members, {}))
                      : nullptr;
    if (tables == nullptr)
        return false;
    part.conditions = substitute(part.conditions, unifier.renames);
    for (Def& call : part.calls)
        call.value = unifier.translated(call.value);
    // A condition between tables that only some have would turn their join into a product.
    const auto has_same_joins = [&](const Part& one, const Part& other) {
        return one.conditions.all([&](Expr* term) {
            return contains_equal(other.conditions, term) || (is_harmless(term) && !as_equal_columns(term));
        });
    };
    if (!family.parts.all(
            [&](const Part& other) { return has_same_joins(part, other) && has_same_joins(other, part); }))
        return false;
    family.members = family.members.size() == 1 ? Vec<Member>{{tables}} : members_of(tables);
    family.parts.push(part);
    return true;
}

// Adds what replaces each of the family's aggregates.
void merge(const Family& family, Vec<std::pair<const Rel*, Rel*>>& replacements) {
    const Vec<Expr*> common = family.parts[0].conditions.where([&](Expr* term) {
        return family.parts.all([&](const Part& part) { return contains_equal(part.conditions, term); });
    });
    Vec<Expr*> alternatives;
    Vec<Def> calls;
    Vec<Vec<Col>> results;
    for (const Part& part : family.parts) {
        const Vec<Expr*> own = part.conditions.where([&](Expr* term) { return !contains_equal(common, term); });
        if (!contains_equal(alternatives, all_of(own)))
            alternatives.push(all_of(own));
        results.push(part.calls.map([&](const Def& def) {
            Aggref* call = shallow_copy(AS(Aggref, def.value));
            if (!own.empty())
                call->aggfilter = all_of(call->aggfilter != nullptr ? own + Vec<Expr*>{call->aggfilter} : own);
            return define(calls, expr_of(call), type_of(def.column).name);
        }));
    }
    const Rel* row =
        share(aggregate(join(family.members, common + conjuncts(any_of(alternatives))), {}, calls), columns_of(calls));
    for (int index = 0; index < family.parts.size(); ++index) {
        Rel* reader = edit(row);
        reader->columns = family.parts[index].calls.map([](const Def& def) { return def.column; });
        reader->origins = results[index];
        replacements.push({family.parts[index].original, reader});
    }
}

Vec<Family> find_families(const Rel* root) {
    Vec<const Rel*> found;
    each_rel_and_subquery(root, [&](const Rel* rel) {
        if (can_merge(rel) && found.size() < threshold::most_merged_aggregates)
            found.push_unique(rel);
    });
    if (found.size() < 2)
        return {};
    Vec<Family> families;
    for (const Rel* rel : found) {
        const Region region = flatten(rel->input());
        const Part part{rel, region.conditions, rel->defs.map([&](const Def& def) {
                            return Def{def.column, substitute(def.value, region.defs)};
                        })};
        // One that reads another's result cannot be computed along with it.
        const bool reads_results = !shape_of(rel).subqueries.empty() || any_rel(rel->input(), can_merge);
        if (reads_results ||
            !part.calls.all([](const Def& call) { return IsA(call.value, Aggref) && is_harmless(call.value); }))
            continue;
        bool is_placed = false;
        for (Family& family : families) {
            is_placed = try_to_join(family, region, part);
            if (is_placed)
                break;
        }
        if (!is_placed)
            families.push({region.members, {part}});
    }
    return families.where([](const Family& family) { return family.parts.size() > 1; });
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
    for (const Family& family : find_families(query.rel))
        merge(family, replacements);
    if (replacements.empty())
        return nullptr;
    for (const int id : subqueries)
        replace_plan(subquery_at(id), replaced(subquery_at(id)->rel, replacements));
    return replaced(query.rel, replacements);
}

} // namespace

const Rule<Subtree> merge_aggregates{RuleName("merge_aggregates"), rewrite, Credit::when_applied};

bool can_merge_aggregates(const Rel* root) {
    return is_enabled(merge_aggregates.name) && !find_families(root).empty();
}

} // namespace braid
