#include "drivers/odbc/address.h"

#include <algorithm>

#include "catalog/options.h"
#include "drivers/odbc/driver.h"
#include "drivers/odbc/handle.h"

#include <odbcinst.h>

namespace braid::odbc {
namespace {

constexpr std::pair<const char*, Library> library_names[] = {
    {"sqlite", Library::sqlite},   {"maodbc", Library::mariadb},    {"myodbc", Library::mariadb},
    {"mariadb", Library::mariadb}, {"psqlodbc", Library::postgres},
};

// Empty if the file has no such entry.
std::string driver_entry(const char* section, const char* file) {
    char value[MAXPGPATH] = {};
    if (section != nullptr && *section != '\0')
        SQLGetPrivateProfileString(section, "Driver", "", value, sizeof value, file);
    return value;
}

// A data source names a driver, and a driver a library, unless either names the library itself.
Library library_named(const char* dsn, const char* driver) {
    std::string name = driver != nullptr ? driver : driver_entry(dsn, "odbc.ini");
    if (const std::string library = driver_entry(name.c_str(), "odbcinst.ini"); !library.empty())
        name = library;
    std::ranges::transform(name, name.begin(), pg_ascii_tolower);
    for (const auto& [part, library] : library_names)
        if (name.find(part) != std::string::npos)
            return library;
    return Library::other;
}

// Braces quote, but SQLite's driver knows none, and PostgreSQL's only in a password, which it otherwise decodes.
std::string keyword(const remote::Login& login, Library library, const std::string& name, const char* option) {
    const char* given = login.option(option);
    if (given == nullptr)
        return "";
    const std::string value = given;
    const bool is_password = name == "PWD";
    const bool is_for_manager = name == "Driver" || name == "DSN";
    const bool is_plain = value.find_first_of(";{}") == std::string::npos && !value.starts_with(' ') &&
                          !value.ends_with(' ') && !(is_password && library == Library::postgres);
    if (is_plain)
        return name + '=' + value + ';';
    if (is_for_manager || library == Library::sqlite || (library != Library::mariadb && !is_password))
        throw remote::connect_error(login.server_name,
                                    std::string("The option \"") + option +
                                        "\" has a semicolon, a brace or an outer space, which its driver cannot take.");
    std::string quoted = name + "={";
    for (const char character : value)
        quoted.append(character == '}' ? 2 : 1, character);
    return quoted + "};";
}

[[noreturn]] void refuse_privileged(Text option, Text detail) {
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE), errmsg("permission denied to set option \"%s\"", option),
            errdetail("%s", detail));
}

std::string connection_string(const remote::Login& login, Library library) {
    const auto option = [&](const char* name, const char* ours) { return keyword(login, library, name, ours); };
    std::string raw = login.option("connection_string") != nullptr ? login.option("connection_string") : "";
    raw += raw.empty() || raw.ends_with(';') ? "" : ";";
    const std::string head = option("DSN", "dsn") + option("Driver", "driver");
    const std::string account = option("UID", "user") + option("PWD", "password");
    std::string place = option("Server", "host") + option("Port", "port") + option("Database", "database");
    switch (library) {
    case Library::sqlite: // the first of two keywords counts here, and the last elsewhere
        return head + raw + option("Database", "database") +
               "NoCreat=1;StepAPI=1;NoWCHAR=1;Timeout=" + std::to_string(sqlite_lock_wait.count());
    case Library::mariadb: // option 2 counts the rows that an UPDATE finds, changed or not
        return head + place + account + "CHARSET=utf8mb4;OPTION=2;FORWARDONLY=1;NO_CACHE=1;" + raw;
    case Library::postgres: // no savepoint around each statement, and no change to line ends
        return head + place + account +
               "Protocol=7.4-0;UseServerSidePrepare=0;UseDeclareFetch=0;LFConversion=0;CommLog=0;" + raw;
    case Library::other:
        break;
    }
    // SQL Server's drivers take the port after the host.
    const char* driver = login.option("driver");
    if (driver != nullptr && strstr(driver, "SQL Server") != nullptr && login.option("host") && login.option("port")) {
        place = option("Server", "host");
        place.back() = ',';
        place += std::string(login.option("port")) + ';' + option("Database", "database");
    }
    return head + place + account + raw;
}

} // namespace

Library library_of(const remote::Login& login) {
    return library_named(login.option("dsn"), login.option("driver"));
}

Address address_of(const remote::Login& login) {
    const char* password = login.option("password");
    const char* dialect = login.option("dialect");
    const Library library = library_of(login);
    return {login.server_name,
            connection_string(login, library),
            password != nullptr ? password : "",
            library,
            dialect != nullptr ? dialects::named(dialect) : nullptr,
            static_cast<int>(std::chrono::ceil<std::chrono::seconds>(login.connect_timeout).count())};
}

void validate_server(List* options) {
    const auto given = [&](Text name) { return catalog::option_text(options, name); };
    if (given("dsn") != nullptr && given("driver") != nullptr)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("cannot set both \"dsn\" and \"driver\""),
                errhint("A data source names its own driver."));
    if (given("dsn") == nullptr && given("driver") == nullptr && given("connection_string") == nullptr)
        ereport(ERROR, errcode(ERRCODE_FDW_DYNAMIC_PARAMETER_VALUE_NEEDED),
                errmsg("an ODBC server needs the option \"dsn\" or \"driver\""), errhint("%s", listing_hint));
    if (given("dialect") != nullptr && dialects::named(given("dialect")) == nullptr) {
        Vec<Text> names;
        for (const dialects::Dialect* dialect : dialects::all())
            names.push(dialect->name);
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("invalid value for option \"dialect\": \"%s\"", given("dialect")),
                errhint("Valid values are: %s.", join_text(names, ", ")));
    }
    if (superuser())
        return;
    // unixODBC loads as a library whatever it does not know as a driver.
    if (given("driver") != nullptr && pg::entry([&] { return driver_entry(given("driver"), "odbcinst.ini").empty(); }))
        refuse_privileged("driver",
                          "No such driver is registered on the hub, and only a superuser may name a library.");
    const Library library = pg::entry([&] { return library_named(given("dsn"), given("driver")); });
    if (given("database") != nullptr && library != Library::mariadb && library != Library::postgres)
        refuse_privileged("database", "This driver may take it for a file, which only a superuser may name.");
    if (given("host") != nullptr && strpbrk(given("host"), "/@") != nullptr)
        refuse_privileged("host", "Only a superuser may name a socket on the hub.");
}

} // namespace braid::odbc
