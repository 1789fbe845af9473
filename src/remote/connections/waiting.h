// Waiting for sources. Whatever the hub waits for, every connection makes progress meanwhile.
#pragma once

#include "remote/connections/connection.h"

namespace braid::remote {

// Obeys cancel, timeouts and shutdown, by throwing.
void wait_until(const std::function<bool()>& is_done);

// For a job whose rows nobody reads meanwhile. Does not raise its error.
void wait_for(Job& job);

// For where no error may be raised: ignores interrupts, and gives up after `patience`. Returns whether it is done.
bool wait_briefly(Clock::duration patience, const std::function<bool()>& is_done) noexcept;

// Lets every connection do what it can right now.
void poll_connections();

// Waits for abandoned jobs to stop, and closes each connection on which one does not.
void settle_abandoned_jobs() noexcept;

} // namespace braid::remote
