// Turns statements into scripts, in the backend.
#pragma once

#include "sources/odbc/column_check.h"

namespace braid::odbc {

struct Work : remote::Work {
    std::unique_ptr<remote::Work> copy() const override { return std::make_unique<Work>(*this); }

    std::shared_ptr<const Script> script; // shared, as the thread may outlive the request
    std::shared_ptr<ColumnCheck> check;   // judges the answer to the script's probe
};

std::unique_ptr<Work> make_work(const dialects::Dialect& dialect, const remote::Statement& statement,
                                const Vec<Vec<remote::Parameter>>& parameter_sets, bool writes);

std::string in_utf8(Text sql);

} // namespace braid::odbc
