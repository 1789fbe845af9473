// The hub computes a statement's parameters before the source has seen a row, while PostgreSQL would compute each only
// for a row that needs it: WHERE CASE WHEN $1 ~ '^[0-9]+$' THEN id = $1::int ELSE name = $1 END.
// So a parameter's error is kept, and the statement gets in the parameter's place an expression that fails. If the
// source ever evaluates that, the kept error is raised.
#pragma once

#include "dialects/dialect.h"
#include "executor/fragment.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::executor {

// What evaluating a parameter involves.
struct Evaluation {
    EState* state;
    List* arguments;     // of the plan node, as far as the value reads them
    bool has_subqueries; // which the planner has found to be recoverable
    void (*compute)(void* context);
    void* context;
};

// Evaluates it, and returns its error if that may be put off; else null. Any other error is raised.
ErrorData* deferrable_error_of(const Evaluation& evaluation);

// Likewise for work that runs no node of this executor, and keeps no other executor open.
template <typename Work> ErrorData* deferrable_error_of(EState* state, Work work) {
    return deferrable_error_of({state, NIL, false, [](void* context) { (*static_cast<Work*>(context))(); }, &work});
}

// From now on, the plan raises the error when it is asked for a row.
void mark_broken(PlanState* plan, ErrorData* error);

class DeferredErrors {
public:
    // Makes the parameter fail in the statement. The error must last as long as the statement runs.
    // Raises it at once if the statement cannot be written without the value.
    void keep(ErrorData* error, int parameter, remote::Statement& statement, const dialects::Dialect& dialect);

    bool next_row(remote::Stream* stream, Datum* values, bool* nulls) const {
        return likely(errors_.empty()) ? remote::next_row(stream, values, nulls)
                                       : next_row_or_kept_error(stream, values, nulls);
    }

private:
    bool next_row_or_kept_error(remote::Stream* stream, Datum* values, bool* nulls) const;

    Vec<ErrorData*> errors_;
    ErrorData* unmarked_ = nullptr; // one whose stand-in fails with an engine's own message
};

} // namespace braid::executor
