// Makes the columns that a statement reads behave as the hub declares them.
//
// A source filters and sorts by its own types: once an integer column has become text, the greatest of 9 and 10 is 9.
// So a probe asks for those types first. Where one differs, the statement converts the column without loss, or is
// refused. This runs in the backend, between the guards.
#pragma once

#include "remote/expansion.h"
#include "sources/odbc/script.h"

namespace braid::odbc {

class ColumnCheck {
public:
    virtual ~ColumnCheck() = default;

    // The statement as it must be, given the probe's answer; empty if it is right as it is. Throws if none is.
    // Like the probe, it is in the hub's encoding.
    virtual std::string adapted(const TextRow& answer) const = 0;

    Probe probe;
};

std::unique_ptr<ColumnCheck> check_columns(const dialects::Dialect& dialect, const remote::Expansion& statement);

} // namespace braid::odbc
