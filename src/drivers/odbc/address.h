// From a server's options to an ODBC connection string.
#pragma once

#include "remote/driver.h"

namespace braid::odbc {

// The drivers whose keywords and habits are known.
enum class Library { other, mariadb, sqlite, postgres };

Library library_of(const remote::Login& login);

inline constexpr std::chrono::milliseconds sqlite_lock_wait(100);

struct Address {
    std::string server_name;
    std::string connection_string;
    std::string password; // to keep out of messages
    Library library;
    const dialects::Dialect* dialect; // null: ask the source
    int timeout_s;
};

// Throws if a value cannot be written so that the driver takes it for one value.
Address address_of(const remote::Login& login);

inline constexpr Text listing_hint =
    "\"odbcinst -q -d\" lists the drivers on the hub, and \"odbcinst -q -s\" the data sources.";

} // namespace braid::odbc
