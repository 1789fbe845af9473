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
    bool is_keys;      // as `x IN (...)`, a filter that may let more rows pass: see rules/joins/key_filters.h
    bool only_gates;   // of keys: they prune branches, and are not sent
    double limit;      // of keys and sent rows: the most that are worth sending
    Vec<Expr*> values; // once it is sent: its array, and of keys the lowest and the highest
};

struct SiteInfo {
    Oid server;
    Oid user;
    bool will_be_contacted;           // some table there is read whatever the parameters, so planning may too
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

struct Workspace {
    PlannerInfo* root; // for those of PostgreSQL's functions that record what a plan depends on
    Vec<ColumnType> columns;
    Vec<Subquery*> subqueries;
    Vec<SiteInfo> sites;
    pg::Checks checks;
    Vec<const CommonTableExpr*> optional_ctes; // used several times, and right whether shared or inlined
    Vec<const CommonTableExpr*> inlined_ctes;  // those of them to inline
    int recursions = 0;
    bool may_send = true;      // keys or rows, from one input of a join to the source of another
    bool has_branches = false; // the query has a union, so a filter may be what defines a branch
    bool ships_shared = false; // shared results may be computed at a source, as the whole query goes there
    int epoch = 0;             // what a node remembers of its sites and its time holds for one epoch

    Vec<const Rel*> union_views;            // as `view` nodes that are not part of the tree
    bool (*keeps_view)(Oid view) = nullptr; // lifting gives it a `view` node, even if it declares nothing
    Vec<Oid> stand_ins;                     // tables that are read in place of what the query names
    RuleSet fired = 0;
    List* pruned = NIL; // OIDs

    Memo<ExprFacts> expr_facts;
    Memo<Text> expr_refusals;
    Memo<bool> same_subqueries;
    Memo<TableSize> table_sizes;
    Memo<double> selectivities;
    Memo<void*> attachments; // see attached_to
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

// The workspace's one object of this type, made on first use. There a feature keeps what is its own business.
template <typename T> T& attached_to(Workspace* owner) {
    static char key;
    return *static_cast<T*>(owner->attachments.get(&key, []() -> void* { return make<T>(); }));
}

Site site_for(Oid server, Oid role);

// Where a node can run and how long it takes depend on more than the node. These are the ways to change those other
// things, and each begins a new epoch.
void replace_plan(Subquery* subquery, Rel* rel);
void allow_contact(Site site);
void set_ships_shared(bool ships_shared);
void note_new_link_figures();

bool is_enabled(RuleName rule);

inline void note_fired(RuleName rule) {
    workspace->fired |= rule.bit();
}

} // namespace braid
