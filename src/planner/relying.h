// Makes a plan that knows every imported fact on which it relies, whether Braid's rules used it or PostgreSQL's.
#pragma once

#include "pg/fixed_settings.h"
#include "query/reliance.h"

namespace braid::planner {

// While a statement is planned again and started: the facts that could not be confirmed.
inline const Vec<const catalog::Fact*>* unconfirmed_facts = nullptr;

// Whether the source enforces the fact, also for the values as the hub reads them, and can be asked about it.
bool can_confirm(Oid user, const catalog::Fact& fact);

Reliances first_reliances(const Query* query);

// Whether PostgreSQL's constraint exclusion may have dropped a table by an imported constraint.
bool may_have_excluded_wrongly(const Reliances& found);

// The servers where asking about facts would add a round trip to a lookup, which is more than the facts can save.
Vec<Oid> servers_to_spare(const Reliances& found);

void attach_reliances(PlannedStmt* plan, const Reliances& found, Query* original, int options);

// Returns plan(query), which may change the query. `original` is a copy that stays as it is.
template <typename Plan> PlannedStmt* plan_relying(Query* query, Query* original, int options, Plan plan) {
    Reliances found;
    Vec<Oid> spared;
    PlannedStmt* result = nullptr;
    const auto plan_afresh = [&](Query* copy) {
        found = first_reliances(original);
        found.spared_servers = spared;
        with_reliances(&found, [&] { result = plan(copy); });
    };
    plan_afresh(query);
    spared = servers_to_spare(found);
    if (!spared.empty())
        plan_afresh(deep_copy(original));
    // PostgreSQL does not say by which constraint it excluded a table. Braid's own pruning does.
    if (may_have_excluded_wrongly(found)) {
        const int level = NewGUCNestLevel();
        pg::set_locally("constraint_exclusion", "off");
        plan_afresh(deep_copy(original));
        AtEOXact_GUC(true, level);
    }
    attach_reliances(result, found, original, options);
    return result;
}

void install_relation_hook();

} // namespace braid::planner
