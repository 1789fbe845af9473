// The braid.* settings that govern connections and commits.
#pragma once

namespace braid::settings {

inline bool atomic_commit = true;
inline int max_idle_connections = 64;
inline int connections_per_server = 4;
inline int resolve_interval_ms = 5000;
inline int hops = 0; // hubs that the current statement has passed through to get here

void define();

} // namespace braid::settings
