// Looks up host names in a thread. libpq would do it in the backend, where neither a cancel nor a timeout could end
// the wait for a name server.
#pragma once

#include <atomic>

#include "sources/postgres/keywords.h"

namespace braid::libpq {

struct HostLookup {
    // Null if the keywords name no host that needs one.
    static std::shared_ptr<const HostLookup> start(const Keywords& keywords);

    std::atomic<bool> is_done = false; // the rest may be read only then
    Keywords keywords;                 // with an item of host, hostaddr and port for each address that was found
    std::string failure;               // empty unless no host has an address
};

} // namespace braid::libpq
