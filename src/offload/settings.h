// The settings braid.offload and braid.offload_server.
#pragma once

namespace braid::offload {

enum Mode { automatic, always, never };

inline int mode = automatic;
inline char* server_name = nullptr;

// Then the engine's failure is raised, where otherwise the query would run without it.
inline bool is_forced() {
    return mode == always;
}

} // namespace braid::offload
