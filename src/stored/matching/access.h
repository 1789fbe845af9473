// Whether a stored result may answer this session now, and reading it in place of its tables.
#pragma once

#include "query/workspace.h"
#include "stored/catalog/registry.h"
#include "stored/matching/choice.h"

namespace braid::stored {

// Why the rows that `state` describes cannot be used, whatever the query and their age; null if they can.
// Planning and every execution ask.
Text obstacle_to(const Entry& entry, const State* state);

bool is_fresh(const Entry& entry, TimestampTz loaded_at);

// A result that has no obstacle, with its definition lifted into the current workspace.
struct Candidate {
    const Entry* entry;
    const State* state;
    const Meaning* meaning;
    Subquery definition;
    Pieces pieces;
};

// Null, with the reason noted for EXPLAIN, if there is an obstacle.
const Candidate* open_candidate(const Entry& entry);

// Whether the query's table or view shows the reader what it showed the result's owner, as far as roles decide that.
// `loader` is the role as which the definition reads it.
bool shows_same_rows(const Rel* table, Oid loader, const Candidate& candidate);

// The result's table. `role` is the one as which the query reads what it replaces.
Rel* read_stored(const Candidate& candidate, const Vec<Col>& columns, const Vec<int>& attributes, Oid role);

void note_use(const Candidate& candidate, TimestampTz loaded_at);
// EXPLAIN shows only a few.
bool wants_refusals();
void note_refusal(const Entry& entry, Text reason, Expr* missed_rows = nullptr);

// The entries, with the one that this planning prefers first.
Vec<const Entry*> preferred_first(Vec<const Entry*> entries);

} // namespace braid::stored
