// The hub computes a statement's parameters before the source has seen a row, while PostgreSQL would compute each only
// for a row that needs it: WHERE CASE WHEN $1 ~ '^[0-9]+$' THEN id = $1::int ELSE name = $1 END.
// So a parameter's error is kept, and the statement gets in the parameter's place an expression that fails. If the
// source ever evaluates that, the kept error is raised.
#pragma once

#include "executor/fragment.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::executor {

// What evaluating a parameter involves.
struct Evaluation {
    EState* state;
    List* arguments; // of the plan node, as far as the value reads them
    void (*compute)(void* context);
    void* context;
};

class DeferredErrors {
public:
    // False if the evaluation failed; the statement is changed then. What is kept is in the current memory context.
    bool attempt(const Evaluation& evaluation, const Deferrable& deferrable, remote::Statement& statement);

    bool next_row(remote::Stream* stream, Datum* values, bool* nulls) const {
        return likely(errors_.empty()) ? remote::next_row(stream, values, nulls)
                                       : next_row_or_kept_error(stream, values, nulls);
    }

private:
    bool next_row_or_kept_error(remote::Stream* stream, Datum* values, bool* nulls) const;

    Vec<ErrorData*> errors_;
};

} // namespace braid::executor
