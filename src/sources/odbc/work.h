// Turns statements into scripts, in the backend.
#pragma once

#include "sources/odbc/column_check.h"

namespace braid::odbc {

struct Work : remote::Work {
    std::shared_ptr<const Script> script; // shared, as the thread may outlive the request
    std::unique_ptr<ColumnCheck> check;   // judges the answer to the script's probe
};

std::unique_ptr<Work> make_work(const dialects::Dialect& dialect, const remote::Statement& statement,
                                const Vec<Vec<remote::Parameter>>& parameter_sets, bool writes);

std::string in_utf8(Text sql);

} // namespace braid::odbc
