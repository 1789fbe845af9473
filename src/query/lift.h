// Turns PostgreSQL's Query into operators.
#pragma once

#include "query/rule.h"
#include "query/subquery.h"

namespace braid {

// The query's rows and its output columns in order.
struct Lifted : Subquery {
    Text refusal; // what the operators cannot express, if anything; the rest is then of no use
};

// One of several uses of a CTE that may be computed once, or anew for each.
struct CteUse {
    const CommonTableExpr* definition;
    Rel* body;
    Cols needed = outputs(body);

    const Rel* original() const { return body; }
};

// Such a CTE is computed once, unless `inlining` applies. The Query is not changed.
Lifted lift(Query* query, const Rule<CteUse>* inlining = nullptr);

// The query of a SQL function in FROM that can stand for the call, or null.
Query* inlined_function(PlannerInfo* root, const RangeTblEntry* entry);

} // namespace braid
