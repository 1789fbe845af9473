// The part of a remote table that a foreign table holds: the rows within its bounds and its partition_predicate.
#pragma once

#include "sources/source_catalog.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::fdw {

// Over Vars of varno 1. Null if the table holds every row.
Expr* restriction_of(Relation relation);

// The columns that it reads.
Vec<AttrNumber> restricted_columns(Relation relation);

// Tests rows on the hub. Fill `slot`, then ask.
class RowTest {
public:
    RowTest(Relation relation, Expr* condition);
    bool passes();
    void finish();

    TupleTableSlot* slot;

private:
    EState* state_;
    ExprState* condition_;
};

// The share of the source's rows that the table holds, judged by the values in the statistics; negative if unknown.
double share_held(Relation relation, const TableStatistics& statistics);

} // namespace braid::fdw
