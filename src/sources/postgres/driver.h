// The driver of braid_postgres.
#pragma once

namespace braid::libpq {

void register_driver();

} // namespace braid::libpq
