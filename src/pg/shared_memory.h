// The hooks through which Braid gets shared memory, if it is preloaded.
#pragma once

namespace braid::pg {

struct SharedMemoryUser {
    void (*reserve)(); // asks for the space and the locks
    void (*attach)();  // finds or initializes that space, under AddinShmemInitLock
    SharedMemoryUser* next = nullptr;
};

// To be called while the library is loaded, once for each user, which must be static. Does nothing unless Braid is
// preloaded.
void request_shared_memory(SharedMemoryUser& user);

} // namespace braid::pg
