// One relation of PostgreSQL's planner, in the terms of Braid's operators. All of it needs the workspace in use.
#pragma once

#include "query/workspace.h"

namespace braid::fdw {

// A condition of PostgreSQL's plan, and the same over the scan's columns.
struct ScanClause {
    RestrictInfo* original;
    Expr* condition;
};

// Whether a condition over the scan's columns has a value that the plan supplies as it runs.
bool reads_outer_row(const Expr* condition);

class ScanQuery {
public:
    // Makes the workspace.
    static ScanQuery* create(PlannerInfo* root, RelOptInfo* rel, Oid relid);

    // An expression of PostgreSQL's plan, over the scan's columns. Other relations' columns become Params.
    // Null if it reads a whole row, a system column or a subquery.
    Expr* over_scan(const Expr* expr);
    // Undoes that for one of those Params; any other expression stays.
    Expr* outer_value(Expr* argument) const;

    // Those of these RestrictInfos that the source can test.
    Vec<ScanClause> shippable(const List* clauses);
    // The table's rows that pass these and those of its own bounds that the source can test.
    Rel* remote_rows(const Vec<ScanClause>& clauses) const;
    // The table's other bounds, over the plan's Vars.
    List* hub_bounds() const;
    // Conditions that join the relation to others.
    Vec<RestrictInfo*> join_clauses() const;
    // The attributes that the plan reads of each row, system columns included, if it tests `hub_conditions`.
    Vec<AttrNumber> attributes_read(const List* hub_conditions) const;
    Col column_for(AttrNumber attribute) const;

    void check_required_filter();

    PlannerInfo* root;
    RelOptInfo* rel;
    Workspace* own_workspace;
    Rel* scan;
    Site site;
    bool is_target;
    bool is_read_ahead; // see own_writes.h
    LockClauseStrength lock;
    LockWaitPolicy wait_policy;

private:
    void open(Oid relid);
    bool is_own_var(const Node* node) const;
    Expr* with_outer_values_as_params(const Expr* expr);
    Vec<Expr*> conditions_of(const Vec<RestrictInfo*>& clauses);
    bool ships(Expr* condition) const;
    Index named_index() const;
    Oid named_table() const;

    Vec<Expr*> outer_values_;
};

} // namespace braid::fdw
