// Loads rows by INSERT statements that hold many each.
#pragma once

#include "remote/driver.h"

namespace braid::odbc {

std::unique_ptr<remote::Loader> make_loader(const dialects::Dialect& dialect, const remote::LoadTarget& target);

} // namespace braid::odbc
