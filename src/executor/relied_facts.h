// How a plan keeps the imported facts that it relies on, and what it takes to make another plan without them.
#pragma once

#include "catalog/imported_facts.h"
#include "remote/remote.h"

extern "C" {
#include <nodes/params.h>
#include <nodes/plannodes.h>
}

namespace braid::executor {

struct ReliedFact {
    catalog::Fact fact;
    remote::Endpoint endpoint;
    bool only_if_read; // it does not matter if no fragment goes to the server
    Expr* label;       // of an enum: a constant or parameter that is compared with; null if the order counts
};

struct ReliedFacts {
    Vec<ReliedFact> facts;
    bool confirms_first; // its fragments have effects, so none may be sent in vain
    Query* query;        // the statement before Braid changed it
    int options;         // the planner's
};

// Adds a subplan that holds them, and that nothing runs.
void attach_relied_facts(PlannedStmt* plan, const ReliedFacts& relied);

bool relies_on_facts(const PlannedStmt* plan);

bool confirms_first(const PlannedStmt* plan);

// Of a plan that relies on some.
ReliedFacts relied_facts(const PlannedStmt* plan);

void register_relied_facts();

} // namespace braid::executor
