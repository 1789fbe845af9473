// Whether a query's work across sources goes to the engine that braid.offload_server names.
#pragma once

#include "executor/fragment.h"
#include "query/workspace.h"

namespace braid::planner {

// The engine, if offload is worth planning for a query that takes so long without it; else InvalidOid.
Oid engine_to_try(double usual_ms, Text& note);

// Whether the plan may be given up half way and started again.
bool can_start_again(const Subquery& plan);

// Weighs the plan, which was made with the engine, against the time without it. Words the outcome for EXPLAIN.
bool prefers_engine(const Subquery& plan, double usual_ms, Text& note);

// Adds what the executor must know of a branch that is offloaded, but for the plans of its inputs.
void describe_offload(const Rel* branch, Fragment& fragment);

} // namespace braid::planner
