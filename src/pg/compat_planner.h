// The differences between PostgreSQL 15, 16, 17 and 18 that concern query trees and plans.
#pragma once

#include "pg/nodes.h"

extern "C" {
#include <commands/explain.h>
#include <nodes/pathnodes.h>
#include <nodes/plannodes.h>
#if PG_VERSION_NUM >= 180000
#include <commands/explain_format.h>
#include <commands/explain_state.h>
#endif
}

namespace braid::pg {

using Walker = bool (*)(Node*, void*);
using Mutator = Node* (*)(Node*, void*);

bool walk_children(Node* node, Walker walker, void* context);
Node* mutate_children(Node* node, Mutator mutator, void* context);
Query* mutate_query(Query* query, Mutator mutator, void* context);
// Visits range-table entries before their contents.
bool walk_query(Query* query, Walker walker, void* context);

// Range-table entries that a plan locks and checks but does not scan.
struct Checks {
    List* entries = NIL;
    List* permissions = NIL;
};

// Adds the privileges that an entry of the query demands, if it names a table or a view.
void add_check(Checks& checks, const Query* query, RangeTblEntry* entry);
// Adds a relation that only has to be locked.
void add_lock(Checks& checks, Oid relid, char relkind);
void enforce(const Checks& checks);
void append_to_plan(PlannedStmt* plan, const Checks& checks);

// The role whose privileges and user mapping apply to the entry; InvalidOid for the current one.
Oid checked_role(const Query* query, RangeTblEntry* entry);
// Lets `query` scan the entry as that role, with no further check.
void scan_as(Query* query, RangeTblEntry* entry, Oid role);
// The role by which the planner decides whether it may use a relation's statistics.
void read_statistics_as(RelOptInfo* rel, RangeTblEntry* entry, Oid role);

// A Var for each column of the entry, and a null constant for each dropped one.
Vec<Expr*> attributes_of(RangeTblEntry* entry, int index);

// The view that a subquery entry was expanded from, or InvalidOid.
Oid view_of(const RangeTblEntry* entry);

// Whether the entry stands for the query's grouping step. Its columns then follow the query's groupClause.
bool is_grouping_entry(const RangeTblEntry* entry);
bool has_grouping_entry(const Query* query);
Expr* grouping_expression(const RangeTblEntry* entry, AttrNumber column);

// Records that the outer join with this range-table index may make the Var null.
void mark_nullable(Var* var, int join_index);

// Whether the column has a NOT NULL constraint that holds for all its rows.
bool is_not_null(Oid relid, AttrNumber column);

void set_descending(SortGroupClause* clause, bool descending);

bool foreign_tables_are_restricted();

// Starts an executor for a plan that runs inside another plan's node.
void start_executor(QueryDesc* query);

// The expressions that the entry's columns merely stand for, as those of a join do; NIL for other entries.
List* aliased_expressions(const RangeTblEntry* entry);

} // namespace braid::pg
