// A backend's connection to the engine.
#pragma once

#include "remote/driver.h"
#include "sources/duckdb/protocol.h"

namespace braid::duckdb {

struct Work : remote::Work {
    std::vector<protocol::Statement> statements;
    std::string context; // of an error
};

// Starts the engine if it is not running. A lake's session uses nothing but files, so it can have savepoints.
std::unique_ptr<remote::Session> new_session(const remote::Login& login, bool is_for_lake = false);

} // namespace braid::duckdb
