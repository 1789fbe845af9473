// The driver for Trino's HTTP protocol.
#pragma once

#include "remote/driver.h"

namespace braid::trino {

remote::Driver& driver();

} // namespace braid::trino
