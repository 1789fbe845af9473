#include "pg/shared_memory.h"

#include <utility>

#include "pg/postgres.h"

extern "C" {
#include <storage/ipc.h>
#include <storage/lwlock.h>
}

namespace braid::pg {
namespace {

SharedMemoryUser* users = nullptr;
shmem_request_hook_type next_request_hook = nullptr;
shmem_startup_hook_type next_startup_hook = nullptr;

void reserve_for_all() {
    if (next_request_hook != nullptr)
        next_request_hook();
    for (const SharedMemoryUser* user = users; user != nullptr; user = user->next)
        user->reserve();
}

void attach_all() {
    if (next_startup_hook != nullptr)
        next_startup_hook();
    LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
    for (const SharedMemoryUser* user = users; user != nullptr; user = user->next)
        user->attach();
    LWLockRelease(AddinShmemInitLock);
}

} // namespace

void request_shared_memory(SharedMemoryUser& user) {
    if (!process_shared_preload_libraries_in_progress)
        return;
    if (users == nullptr) {
        next_request_hook = std::exchange(shmem_request_hook, reserve_for_all);
        next_startup_hook = std::exchange(shmem_startup_hook, attach_all);
    }
    user.next = users;
    users = &user;
}

} // namespace braid::pg
