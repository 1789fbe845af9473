// Everyday expressions whose meaning has changed between versions, written so that an older PostgreSQL source gives the
// hub's answer. Without these, the survey's verdict would keep them on the hub, which would then fetch every row.
#pragma once

#include "query/expr.h"
#include "writer/postgres/functions.h"

namespace braid {

// SQL in which {0} and {1} stand for the operands, any number of times.
struct Emulation {
    Text form = nullptr; // null if the expression is to be written as it is
    Vec<Expr*> operands;
};

class Emulator {
public:
    // Says whether the hub computes an expression and sends its value.
    using IsParameter = bool (*)(const Expr* expr, const void* writer);

    Emulator(PostgresSource source, IsParameter is_parameter, const void* writer)
        : source_(source), is_parameter_(is_parameter), writer_(writer) {}

    Emulation emulation_of(const Expr* expr) const;

    // A stand-in for an infinite interval (see pg/infinite_intervals.h) may be compared and passed on. Anything else
    // would take it for a number of days, so it needs an emulation or stays on the hub.
    bool may_be_stand_in(const Expr* value) const;
    Text refusal_of_computing_with(const Expr* value) const;
    Text refusal_of_arguments(Oid function, const List* arguments) const;

private:
    bool may_be_infinite(const Expr* value) const;

    Emulation of_text_cast(const CoerceViaIO* cast) const;
    Emulation of_call(Oid function, const List* arguments, Oid result_type) const;
    Text form_of_call(Oid function, const List* arguments, Oid result_type) const;
    Text form_of_shift(Oid function, const List* arguments, Oid result_type, bool subtracts) const;
    Emulation of_number_comparison(Oid op, const List* arguments, Text quantifier) const;
    Emulation of_aggregate(const Aggref* call) const;

    PostgresSource source_;
    IsParameter is_parameter_;
    const void* writer_;
};

} // namespace braid
