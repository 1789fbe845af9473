// The driver of braid_postgres.
#pragma once

#include "remote/driver.h"

namespace braid::libpq {

remote::Driver& driver();

} // namespace braid::libpq
