// Turns a table into its branches: one scan for each partition or child that the conditions leave.
#pragma once

#include "query/rel.h"

extern "C" {
#include <utils/relcache.h>
}

namespace braid {

// Whether braid.ignore_predicates lets the current user read and write outside the table's bounds.
bool ignores_bounds(Relation relation);

// A hash bound is no filter, as a source cannot test it.
bool is_hash_test(const Expr* bound);

// Whether reading the relation reads any Braid table. Cached, as every query asks.
bool holds_braid_table(Oid relid, bool with_children);

// A `table` node as a scan, a local table, or a view over a union of those. The conditions only prune; they are
// not applied. Partitions that PostgreSQL's own pruning excludes are not even opened, and join the workspace's
// `pruned`.
Rel* expand_table(const Rel* table, const Vec<Expr*>& conditions);

} // namespace braid
