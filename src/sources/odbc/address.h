// From a server's options to an ODBC connection string.
#pragma once

#include "remote/driver.h"

namespace braid::odbc {

// The drivers whose keywords and habits are known.
enum class Library { other, mariadb, mysql, sqlite, postgres, sqlserver };

inline bool is_mysql_family(Library library) {
    return library == Library::mariadb || library == Library::mysql;
}

inline bool is_mysql_family(const dialects::Dialect& dialect) {
    return dialect.kin == dialects::Kin::mysql;
}

Library library_of(const remote::Login& login);

inline constexpr std::chrono::milliseconds sqlite_lock_wait(100);

struct Address {
    std::string server_name;
    std::string connection_string;
    std::string password; // to keep out of messages
    Library library;
    const dialects::Dialect* dialect; // null: ask the source
    int timeout_s;
    bool must_encrypt;
    bool has_unchecked_tls; // see keywords.h
};

// Throws if a value cannot be written so that the driver takes it for one value, or a demand for TLS cannot be met.
// Warns of keywords that the driver will ignore.
Address address_of(const remote::Login& login);

void warn_of_ignored_keywords(const std::string& server_name, Text keywords);

inline constexpr Text listing_hint =
    "\"odbcinst -q -d\" lists the drivers on the hub, and \"odbcinst -q -s\" the data sources.";

} // namespace braid::odbc
