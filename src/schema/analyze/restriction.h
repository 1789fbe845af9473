// Tells which of a remote table's rows, and what share of them, lie within a foreign table's bounds.
#pragma once

#include "catalog/bounds.h"
#include "sources/source_catalog.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::schema {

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

} // namespace braid::schema
