// A write may wait at its source for a lock that another connection of the same session holds, directly or through
// others in the queue. The source sees two unrelated clients, and would let them wait for ever.
#pragma once

namespace braid::remote {

// For a wait that has become long. Asks the source through a further connection, and throws if it finds one.
void check_for_self_deadlock();

} // namespace braid::remote
