// The driver's threads. None may still be inside a library when the process runs that library's exit handlers.
#pragma once

#include <functional>

#include "remote/driver.h"

namespace braid::trino {

// Called on the backend's thread before the first is started.
void prepare_for_threads();

// `body` throws nothing, and returns soon after `is_exiting` turns true.
void run_in_background(std::function<void()> body);
bool is_exiting();

} // namespace braid::trino
