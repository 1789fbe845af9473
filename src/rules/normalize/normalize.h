// The rules that always pay. They bring a query into the form that the others expect.
#pragma once

#include "query/rule.h"
#include "rules/region.h"

namespace braid {

// At first, declared views stay whole and bounds stay apart from filters, as the rules that trust declarations need.
// Conditions that read an enclosing query stay near the top until the last, where decorrelation can find them.
enum class Stage { declared, dissolved, decorrelated };

// Flattens joins, expands tables and moves each condition as far down as it goes, also in subqueries.
Rel* push_conditions(Rel* root, Stage stage);

// Drops what nothing reads, joins included, also in subqueries.
Rel* trim(Rel* root, Cols needed);

// Raises an error if a table is read without the filter that it requires.
void check_required_filters(const Rel* root);
// True while Braid itself reads whole tables for their owner.
inline bool are_required_filters_waived = false;

// A table that is read under conditions.
struct FilteredTable {
    const Rel* leaf;
    const Vec<Expr*>& conditions;
    bool is_branch = false; // of a union, where a longer proof pays
    Cols needed = outputs(leaf);

    const Rel* original() const { return leaf; }
};

extern const Rule<Subtree> choose_replicas;
extern const Rule<FilteredTable> prune_branches;
extern const Rule<Subtree> prune_grouping_sets;
extern const Rule<JoinBlock> join_subqueries;
extern const Rule<JoinBlock> reduce_outer_joins;
extern const Rule<Subtree> reduce_full_joins;
extern const Rule<JoinBlock> infer_filters;
extern const Rule<JoinBlock> remove_left_joins;
extern const Rule<JoinBlock> remove_inner_joins;
extern const Rule<Subtree> remove_distinct;

// With choose_replicas applied to each scan.
Rel* with_replicas(Rel* rel);

// A `table` node as its branches, less the partitions that PostgreSQL's own pruning excludes.
Rel* unpruned_branches(const Rel* table, const Vec<Expr*>& conditions);

// Tells EXPLAIN that the tables below the node are not read.
void note_pruned(const Rel* rel);

} // namespace braid
