// Remembers the rows that a rescanned node gave for each set of its arguments, in up to work_mem.
// A correlated subquery that stays on the hub may be asked for a few outer values thousands of times.
#pragma once

#include "executor/fragment.h"
#include "pg/memo_table.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::executor {

class Replay {
public:
    // Null unless equal arguments are sure to give equal rows, and cost nothing to look at.
    static Replay* begin(ScanState* node, const FragmentSet& set, List* arguments);

    void rescan() { state_ = State::undecided; }

    // Whether this pass has been seen to its end before, so that `next` gives its rows.
    bool has_rows();
    TupleTableSlot* next(TupleTableSlot* slot);
    // Otherwise: each row that the source gives, and at last the empty slot.
    void note(TupleTableSlot* slot);

private:
    struct Pass {
        Vec<char> arguments;
        Vec<MinimalTuple> rows;
        bool is_complete;
    };
    enum class State { passing, undecided, recording, replaying };

    bool serialize_arguments();
    State look_up();

    ScanState* node_;
    Vec<const Param*> parameters_;
    Vec<char> arguments_;
    Memo<Pass*> passes_; // by the hash of their arguments
    Pass* pass_;
    int position_;
    int64 bytes_left_;
    State state_; // the first pass is not recorded, as most nodes have no other
};

} // namespace braid::executor
