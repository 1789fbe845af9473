// The driver for Trino's HTTP protocol.
#pragma once

namespace braid::trino {

void register_driver();

} // namespace braid::trino
