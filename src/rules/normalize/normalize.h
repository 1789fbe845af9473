// The rules that always pay. They bring a query into the form that the others expect.
#pragma once

#include "query/workspace.h"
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

// Each changes the region in place. Those after which others may apply say whether they did.
void join_subqueries(Region& region);
void infer_filters(Region& region, Stage stage);
bool reduce_outer_joins(Region& region);
bool remove_left_joins(Region& region, Cols needed);
bool remove_inner_joins(Region& region, Cols needed);

// Each returns null where it does not apply.
Rel* reduce_full_join(const Rel* join, const Vec<Expr*>& conditions);
Rel* prune_branch(const Rel* leaf, const Vec<Expr*>& conditions, bool is_branch);
Rel* remove_distinct(const Rel* aggregate);

// Tells EXPLAIN that the tables below the node are not read.
void note_pruned(const Rel* rel);

} // namespace braid
