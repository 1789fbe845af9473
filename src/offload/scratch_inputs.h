// Readies an engine for a fragment that was offloaded to it, by streaming inputs into scratch tables.
#pragma once

#include "executor/fragment.h"
#include "executor/side_plan.h"

namespace braid::executor {

class Offload {
public:
    // Returns why the fragment must be run without the engine, or null. If `is_optional`, the engine's failure is such
    // a reason; otherwise it is raised.
    Text prepare(const Fragment& fragment, const EState* state, bool is_optional);

    // Makes the fragment's statement read the scratch tables.
    void name_inputs(remote::Statement& statement) const;

    // Drops them. So does an abort, with the memory of the query.
    void finish();

    void explain(const Fragment& fragment, ExplainState* output) const;

private:
    Text stream(int index, const Fragment& fragment, const EState* state, bool is_optional);

    MemoryContext tables_;
    Text definitions_;    // the WITH clause
    Vec<int64> streamed_; // rows, for each input
};

} // namespace braid::executor
