// The backend's side of a connection: it hands tasks to the connection's thread, and takes the rows back.
#pragma once

#include "remote/driver.h"

namespace braid::odbc {

// `on_connected` is called in the backend, with the source's dialect.
std::unique_ptr<remote::Session> open_session(const remote::Login& login,
                                              std::function<void(const dialects::Dialect&)> on_connected);

} // namespace braid::odbc
