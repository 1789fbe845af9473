// What all the nodes of one query share while it is planned.
#pragma once

#include "pg/compat_planner.h"
#include "pg/memo_table.h"
#include "query/rel.h"

extern "C" {
#include <nodes/pathnodes.h>
}

namespace braid {

namespace dialects {
struct Dialect;
}

// A query that an expression or a `shared` node names by its index.
struct Subquery {
    Rel* rel;
    Vec<Col> columns;
    bool is_shared;    // read by `shared` nodes
    bool on_hub;       // computed on the hub and sent as a value, even to a source that could compute it
    bool is_keys;      // as `x IN (...)`, a filter that may let more rows pass: see rules/send_keys.cpp
    bool only_gates;   // of keys: they prune branches, and are not sent
    double limit;      // of keys and sent rows: the most that are worth sending
    Vec<Expr*> values; // once it is sent: its array, and of keys the lowest and the highest
};

struct SiteInfo {
    Oid server;
    Oid user;
    bool is_certain;                  // some table there is read whatever the parameters, so planning may contact it
    const dialects::Dialect* dialect; // null until the writer first asks
    bool is_forbidden;                // PostgreSQL has yet to refuse the role, so nothing may contact it
};

struct ExprFacts {
    Cols columns;
    NumberSet subqueries;
    bool is_volatile;
    bool is_fixed;
};

struct TableSize {
    double rows;
    double pages;
};

struct StoredChoice;

struct Workspace {
    PlannerInfo* root; // for those of PostgreSQL's functions that record what a plan depends on
    Vec<ColumnType> columns;
    Vec<Subquery*> subqueries;
    Vec<SiteInfo> sites;
    pg::Checks checks;
    Vec<const CommonTableExpr*> optional_ctes; // used several times, and right whether shared or inlined
    Vec<const CommonTableExpr*> inlined_ctes;  // those of them to inline
    int recursions = 0;
    Site engine = -1;          // if the query is being planned for offload
    bool has_branches = false; // the query has a union, so a filter may be what defines a branch
    bool ships_shared = false; // shared results may be computed at a source, as the whole query goes there
    int epoch = 0;             // raised when a change to subqueries outdates what is known about nodes

    Vec<const Rel*> union_views;    // as `view` nodes that are not part of the tree
    StoredChoice* stored = nullptr; // null unless summaries or caches may be used
    RuleSet fired = 0;
    List* pruned = NIL;     // OIDs
    Text refusal = nullptr; // why the query cannot be rewritten at all

    Memo<ExprFacts> expr_facts;
    Memo<Text> expr_refusals;
    Memo<bool> same_subqueries;
    Memo<TableSize> table_sizes;
    Memo<double> selectivities;
};

// The one in use. Planning can nest, so whoever sets it restores it.
inline Workspace* workspace = nullptr;

Workspace* new_workspace(ParamListInfo parameters);

template <typename Body> void with_workspace(Workspace* inner, Body body) {
    Workspace* const outer = std::exchange(workspace, inner);
    PG_TRY();
    { body(); }
    PG_FINALLY();
    { workspace = outer; }
    PG_END_TRY();
}

Site site_for(Oid server, Oid role);

bool is_enabled(Rule rule);

// For a rule that always pays. One that is weighed by cost marks its node with `made_by` instead.
inline void note_fired(Rule rule) {
    workspace->fired |= bit(rule);
}

} // namespace braid
