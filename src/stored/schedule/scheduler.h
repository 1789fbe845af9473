// Starts background workers when a database has work that is due; see due_work.h.
#pragma once

#include "stored/catalog/registry.h"

namespace braid::stored {

// To be called while the library is loaded.
void register_scheduler();

} // namespace braid::stored
