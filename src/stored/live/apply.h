// Writes the net effect of changes into a live cache's table in the engine, in the hub's current transaction.
#pragma once

#include "catalog/held_columns.h"
#include "stored/live/branches.h"
#include "stored/live/net_effect.h"

namespace braid::stored::live {

struct Target {
    remote::Endpoint engine;
    Oid cache;
    Text location;
};

// For each column of the table in the engine, the output that it holds. One output may take two columns.
Vec<int> outputs_of_columns(const Vec<catalog::Held>& forms);

// Those columns that hold the key, and the branch's number.
Vec<int> key_columns_of(const Branch& branch, const std::vector<int>& key, const Vec<catalog::Held>& forms);

// Returns by how many rows the table has grown. Throws, also Misfit.
int64 apply(const Target& target, const Branch& branch, const std::vector<int>& key, const NetEffect& effect);

} // namespace braid::stored::live
