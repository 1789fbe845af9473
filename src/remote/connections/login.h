// Who may log in to a server, and with what.
#pragma once

#include "remote/driver.h"

namespace braid::remote {

bool has_mapping(Endpoint endpoint);

// The same object until the server or the user mapping changes.
std::shared_ptr<const Login> login_for(Endpoint endpoint);

// Whether the server or the mapping has been altered or dropped since `login` was read. Reads no catalog.
bool is_outdated(const Login& login);

// Whether the source must check the mapping's password. Otherwise the user would borrow the hub's own identity: its
// address, its operating-system user or its password file.
bool must_use_password(const Login& login, Oid user);

pg::Error password_error(const Login& login, std::string detail);

} // namespace braid::remote
