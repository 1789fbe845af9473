// How a feature offers the planner other plans for a query. The planner knows a feature only through this interface.
//
// The feature is handed a `Search`. It has the query planned as usual, or with detours of its own, as often as it
// likes, and returns the variant that is to run.
#pragma once

#include "executor/fragment.h"
#include "query/subquery.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace braid::planner {

// How a variant departs from the usual steps. These are called in this order, in the variant's workspace. One detour
// may serve several variants, so what it learns belongs in the workspace: see attached_to.
class Detour {
public:
    virtual void before_lifting() const {}
    virtual void before_rules(Subquery& /*plan*/) const {}

    // True if it has taken the place of the usual placing. Not called if one source can run the whole query.
    virtual bool place(Subquery& /*plan*/) const { return false; }

    // For a fragment in which this detour has put relays: what the executor must do before it sends the fragment.
    virtual void describe_relays(const Rel* /*fragment*/, PreludePlan& /*prelude*/) const {}
};

// What may or may not pay, and changes so much that only planning both forms tells.
struct Choices {
    Vec<const CommonTableExpr*> inlined_ctes;
    bool merges_aggregates = false;
    Vec<const Detour*> detours;
    bool is_only_estimated = false; // the plan will not run, so no source may be contacted for it
};

// A query as it is planned with certain choices.
struct Variant {
    Workspace* workspace;
    Choices choices;
    Subquery plan;
    Text refusal = nullptr; // why the query cannot be rewritten at all
    bool can_merge_aggregates = false;
    bool is_whole = false; // one source runs it all
    Vec<Rel*> lifted;      // the query and its subqueries, before any rule
};

// In milliseconds; infinite if the query cannot be rewritten.
double time_of(const Variant& variant);

class Alternatives;

// Plans one query.
struct Search {
    Query* query;
    ParamListInfo parameters;
    Vec<Alternatives*> features; // those that have a say in `best`
    Notes* notes;                // for EXPLAIN

    // The best variant that has at least these choices.
    Variant best(const Choices& given) const;
    Variant exactly(const Choices& choices) const;
};

// A Query in which each set of fragments is a call of braid.fragment.
struct HubQuery {
    Query* query = nullptr; // null if the original cannot be rewritten
    Workspace* workspace;   // what the plan must check, and depends on
    Notes notes;
    Text refusal; // why it cannot be
};

// A statement that PostgreSQL has planned too.
struct FinishedPlan {
    PlannedStmt* plan;
    Vec<Workspace*> workspaces; // of the parts that were rewritten
    List* unshown_notes;        // packed; NIL if some node of the plan shows them
    Query* original;            // the statement before Braid changed it
    int options;                // the planner's
};

// One feature's part in planning one statement, which may have several queries that are rewritten.
class Alternatives {
public:
    // Before the planner looks at the statement, which this may change.
    virtual void prepare(Query* /*statement*/) {}

    // `search.best(given)` is the plan without this feature.
    virtual Variant choose(const Search& search, const Choices& given) { return search.best(given); }

    // For a statement that the planner cannot rewrite as one query: a SELECT whose fragments do all its work, if the
    // feature has one. It adds their sets to `sets`.
    virtual HubQuery replace(Query* /*statement*/, ParamListInfo /*parameters*/, Vec<FragmentSet*>& /*sets*/) {
        return {};
    }

    // In the workspace of the variant that all features have settled on.
    virtual void note_chosen(const Variant& /*variant*/, const Query* /*query*/) {}

    virtual void finish(const FinishedPlan& /*finished*/) {}
};

// Called for each statement. If `is_barred`, what it returns must choose the plan without the feature.
using Feature = Alternatives* (*)(bool is_barred);

// A feature that is added later chooses among plans that those before it have already improved.
void add_feature(Feature feature);

// `barred` may be null.
Vec<Alternatives*> alternatives_for_statement(Feature barred);

// The query's subqueries, the innermost first, and then the query.
Vec<Subquery*> parts_of(Subquery& plan);

// Passes each of those through a step. Says whether any changed.
template <typename Step> bool rewrite_parts(Subquery& plan, Step step) {
    bool changed = false;
    for (Subquery* part : parts_of(plan)) {
        Rel* result = step(part->rel, Cols::of(part->columns));
        if (result == part->rel)
            continue;
        replace_plan(part, result);
        changed = true;
    }
    return changed;
}

} // namespace braid::planner
