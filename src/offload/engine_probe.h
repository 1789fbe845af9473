// Asks an engine about itself, for the choice whether to offload. remote::link_to then tells what was learned.
#pragma once

#include "remote/remote.h"

namespace braid::offload {

// Learns how many nodes it has and how long it takes to start a statement. False if it gave no answer in time.
bool measure_engine(remote::Endpoint endpoint, double patience_ms);

// By any session.
bool is_engine_measured(Oid server);

} // namespace braid::offload
