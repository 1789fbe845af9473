// What a fragment with relays needs done before it is sent. If that cannot be done, its set's fallback runs instead.
#pragma once

#include "executor/fragment.h"
#include "pg/compat_planner.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::executor {

// Lasts as long as the query's memory.
class Prelude {
public:
    // Returns why the fallback must run, for EXPLAIN, or null.
    virtual Text run(const EState* state) = 0;

    // Makes the fragment's statement read what `run` has delivered.
    virtual void adapt(remote::Statement& statement) const = 0;

    // Like `run`, once the statement has been sent and before any row is read.
    virtual Text check(remote::Stream* stream) const = 0;

    // Undoes `run`, which may be called again. After an error, only the query's memory is freed.
    virtual void finish() = 0;

    virtual void explain(ExplainState* output) const = 0;
};

// A plan holds only nodes, so it names its kind of prelude, as it does a custom scan.
struct PreludeKind {
    Text name;
    Prelude* (*begin)(const Fragment& fragment);
};

void register_prelude(const PreludeKind& kind);

// Null if the fragment has none.
Prelude* begin_prelude(const Fragment& fragment);

} // namespace braid::executor
