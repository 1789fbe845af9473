#include "sources/odbc/address_form.h"

#include "catalog/address_tls.h"

namespace braid::odbc {
namespace {

constexpr catalog::Scheme schemes[] = {
    {.name = "mysql"},
    {.name = "mariadb"},
    {.name = "sqlite", .names_file = true},
    {.name = "sqlserver", .has_jdbc_semicolons = true},
    {.name = "mssql", .is_alias = true},
    {.name = "odbc"},
};

struct SchemeDriver {
    Text scheme;
    Text name;                   // as its package registers it
    bool keeps_keywords = false; // its URLs have the driver's own words for TLS
};

constexpr SchemeDriver drivers[] = {
    {"mysql", "MariaDB Unicode"},
    {"mariadb", "MariaDB Unicode"},
    {"sqlite", "SQLite3"},
    {"sqlserver", "ODBC Driver 18 for SQL Server", true},
    {"mssql", "ODBC Driver 18 for SQL Server", true},
};

// Null if the scheme names no engine.
const SchemeDriver* driver_by_scheme(const catalog::Address& address) {
    for (const SchemeDriver& driver : drivers)
        if (address.has_scheme(driver.scheme))
            return &driver;
    return nullptr;
}

bool names_driver(const catalog::Address& address, Text /*text*/) {
    return address.has("dsn") || address.has("driver");
}

// sqlite:///a.db and sqlite:////a.db both mean /a.db, as a path relative to the server's directory is of no use.
void drop_second_slash(catalog::Address& address) {
    for (catalog::AddressPart& part : address.options)
        if (same_text(part.name, "database") && strncmp(part.value, "//", 2) == 0)
            ++part.value;
}

void finish(catalog::Address& address, Text text) {
    if (address.has_scheme("sqlite"))
        drop_second_slash(address);
    const SchemeDriver* driver = driver_by_scheme(address);
    if (!names_driver(address, text)) {
        if (driver != nullptr)
            address.set("driver", driver->name);
        else
            address.set("dsn", address.take("host"));
    }
    // In ODBC's own form the keywords are the driver's, whose "SSLMode" is not Braid's option.
    if (driver == nullptr || driver->keeps_keywords)
        return address.set("SSLMode", address.take("sslmode"));
    const catalog::Tls tls = catalog::take_tls(address);
    address.set("sslmode", catalog::sslmode_of(tls));
}

} // namespace

constinit const catalog::AddressForm address_form{.schemes = schemes, .finish = finish, .claims = names_driver};

} // namespace braid::odbc
