// What the hub demands of each row that it writes to a foreign table: its bounds and its declared constraints.
#pragma once

#include "remote/remote.h"
#include "writes/checks/row_constraints.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::writes {

class RowChecks {
public:
    // An UPDATE is held only to the bounds, and to the constraints on the columns that it may change.
    RowChecks(Relation relation, EState* state, CmdType command, const Vec<AttrNumber>& changed);

    // The source fills these columns in. A check that reads one waits for the row that the source returns.
    void leave_to_source(const Vec<AttrNumber>& columns);
    // Where rows are dear to get back: awaits nothing for a NOT NULL that the source has too.
    void trust_not_null_of(remote::Endpoint endpoint);
    // What the waiting checks read.
    Vec<AttrNumber> awaited_columns() const;

    void check_before_sending(TupleTableSlot* row) const;
    // `columns` are those of the row, and include the awaited ones.
    void check_returned(const Vec<AttrNumber>& columns, remote::Row row) const;

private:
    struct Check {
        RowConstraint constraint;
        ExprState* test;
        bool waits;
        bool is_at_source;
    };

    bool holds(const Check& check, TupleTableSlot* row) const;
    void enforce(const Check& check, TupleTableSlot* row) const;

    Oid relid_;
    ExprContext* context_;
    TupleTableSlot* returned_; // not the executor's: COPY releases those before its last rows are sent
    Vec<Check> checks_;
};

// Makes the row's columns those of the slot, and all others null. It copies no value.
TupleTableSlot* store_columns(TupleTableSlot* slot, const Vec<AttrNumber>& columns, remote::Row row);

} // namespace braid::writes
