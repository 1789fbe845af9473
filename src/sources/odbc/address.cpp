#include "sources/odbc/address.h"

#include <algorithm>

#include "catalog/address_syntax.h"
#include "catalog/options.h"
#include "sources/odbc/driver.h"
#include "sources/odbc/handle.h"
#include "sources/odbc/keywords.h"

#include <odbcinst.h>

namespace braid::odbc {
namespace {

constexpr std::pair<const char*, Library> library_names[] = {
    {"sqlite", Library::sqlite},        {"maodbc", Library::mariadb},    {"myodbc", Library::mysql},
    {"mariadb", Library::mariadb},      {"psqlodbc", Library::postgres}, {"msodbcsql", Library::sqlserver},
    {"sql server", Library::sqlserver},
};

// Empty if the file has no such entry.
std::string driver_entry(const char* section, const char* file) {
    char value[MAXPGPATH] = {};
    if (section != nullptr && *section != '\0')
        SQLGetPrivateProfileString(section, "Driver", "", value, sizeof value, file);
    return value;
}

// A data source names a driver, and a driver a library, unless either names the library itself.
std::string library_file(const char* dsn, const char* driver) {
    std::string name = driver != nullptr ? driver : driver_entry(dsn, "odbc.ini");
    if (const std::string library = driver_entry(name.c_str(), "odbcinst.ini"); !library.empty())
        name = library;
    std::ranges::transform(name, name.begin(), pg_ascii_tolower);
    return name;
}

Library library_named(const char* dsn, const char* driver) {
    const std::string name = library_file(dsn, driver);
    for (const auto& [part, library] : library_names)
        if (name.find(part) != std::string::npos)
            return library;
    return Library::other;
}

// Braces quote, but SQLite's driver knows none, and PostgreSQL's only in a password, which it otherwise decodes.
std::string keyword(const remote::Login& login, Library library, const std::string& name, Text option, Text given) {
    if (given == nullptr)
        return "";
    const std::string value = given;
    const bool is_password = name == "PWD";
    const bool is_for_manager = name == "Driver" || name == "DSN";
    const bool is_plain = value.find_first_of(";{}") == std::string::npos && !value.starts_with(' ') &&
                          !value.ends_with(' ') && !(is_password && library == Library::postgres);
    if (is_plain)
        return name + '=' + value + ';';
    if (is_for_manager || library == Library::sqlite || (!is_mysql_family(library) && !is_password))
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

// Where the source is, in its driver's words. The drivers are known by their libraries' names.
std::string place_keywords(const remote::Login& login, Library library) {
    const auto option = [&](Text name, Text ours) { return keyword(login, library, name, ours, login.option(ours)); };
    const auto after = [&](Text separator, Text ours) {
        return login.option(ours) != nullptr ? separator + std::string(login.option(ours)) : "";
    };
    const std::string file = library_file(login.option("dsn"), login.option("driver"));
    const bool has_host = login.option("host") != nullptr;
    const std::string host = after("", "host");
    if (library == Library::sqlserver && has_host)
        return keyword(login, library, "Server", "host", (host + after(",", "port")).c_str()) +
               option("Database", "database");
    if (file.find("sqora") != std::string::npos && has_host) // Oracle's Easy Connect, where the database is a service
        return keyword(login, library, "DBQ", "host", (host + after(":", "port") + after("/", "database")).c_str());
    if (file.find("tdata") != std::string::npos) // whose sessions are otherwise in ASCII
        return option("DBCName", "host") + option("TdmstPortNumber", "port") + option("DefaultDatabase", "database") +
               "CharacterSet=UTF8;";
    if (file.find("sparkodbc") != std::string::npos) // which would otherwise rewrite the SQL
        return option("Host", "host") + option("Port", "port") + option("Schema", "database") + "UseNativeQuery=1;";
    return option("Server", "host") + option("Port", "port") + option("Database", "database");
}

std::string connection_string(const remote::Login& login, Library library, const KeywordReview& review) {
    const auto option = [&](Text name, Text ours) { return keyword(login, library, name, ours, login.option(ours)); };
    std::string tls;
    for (const auto& [name, value] : review.respelled)
        tls += keyword(login, library, name, "connection_string", value);
    std::string raw = login.option("connection_string") != nullptr ? login.option("connection_string") : "";
    raw += raw.empty() || raw.ends_with(';') ? "" : ";";
    const std::string head = option("DSN", "dsn") + option("Driver", "driver");
    const std::string account = option("UID", "user") + option("PWD", "password");
    const std::string place = place_keywords(login, library);
    switch (library) {
    case Library::sqlite: // the first of two keywords counts here, and the last elsewhere
        return head + raw + option("Database", "database") +
               "NoCreat=1;StepAPI=1;NoWCHAR=1;Timeout=" + std::to_string(sqlite_lock_wait.count());
    // Option 2 counts the rows that an UPDATE finds, changed or not. Reconnecting would drop a transaction in silence.
    case Library::mariadb:
        return head + place + account + "CHARSET=utf8mb4;OPTION=2;FORWARDONLY=1;NO_CACHE=1;" + raw + tls +
               "AUTO_RECONNECT=0;";
    case Library::mysql: // late_errors.h needs two statements at once
        return head + place + account + "CHARSET=utf8mb4;OPTION=2;NO_CACHE=1;" + raw + tls +
               "AUTO_RECONNECT=0;MULTI_STATEMENTS=1;";
    case Library::postgres: // no savepoint around each statement, and no change to line ends
        return head + place + account +
               "Protocol=7.4-0;UseServerSidePrepare=0;UseDeclareFetch=0;LFConversion=0;CommLog=0;" + raw + tls;
    case Library::sqlserver:
    case Library::other:
        break;
    }
    return head + place + account + tls + raw;
}

} // namespace

Library library_of(const remote::Login& login) {
    const auto option = [&](Text name) {
        Text value = login.option(name);
        const Text list = login.option("connection_string");
        if (value != nullptr || list == nullptr)
            return value;
        for (const catalog::AddressPart& part : pg::call([&] { return catalog::read_keyword_list(list).parts; }))
            if (pg_strcasecmp(part.name, name) == 0)
                value = part.value;
        return value;
    };
    return library_named(option("dsn"), option("driver"));
}

void warn_of_ignored_keywords(const std::string& server_name, Text keywords) {
    pg::call([&] {
        ereport(WARNING, errmsg("driver of server \"%s\" ignores %s", server_name.c_str(), keywords),
                errhint("Correct the option \"connection_string\"."));
    });
}

Address address_of(const remote::Login& login) {
    const char* password = login.option("password");
    const char* dialect = login.option("dialect");
    const Library library = library_of(login);
    const KeywordReview review =
        pg::call([&] { return review_keywords(library, login.option("connection_string"), login.option("sslmode")); });
    if (review.refusal != nullptr)
        throw remote::connect_error(login.server_name, review.refusal,
                                    "Correct the options \"sslmode\" and \"connection_string\".");
    if (!review.unknown.empty())
        warn_of_ignored_keywords(login.server_name, pg::call([&] { return join_text(review.unknown, ", "); }));
    return {login.server_name,
            connection_string(login, library, review),
            password != nullptr ? password : "",
            library,
            dialect != nullptr ? dialects::named(dialect) : nullptr,
            static_cast<int>(std::chrono::ceil<std::chrono::seconds>(login.connect_timeout).count()),
            review.must_encrypt,
            review.has_unchecked_tls};
}

void require_known_keywords(List* options, Text keywords) {
    const Text dsn = catalog::option_text(options, "dsn");
    const Text driver = catalog::option_text(options, "driver");
    const Library library = pg::entry([&] { return library_named(dsn, driver); });
    const Vec<Text> unknown = review_keywords(library, keywords, nullptr).unknown;
    if (!unknown.empty())
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("unknown parameter in the address: %s", join_text(unknown, ", ")),
                errdetail("It is neither an option of the server nor a keyword of its ODBC driver."),
                errhint("Correct it or leave it out."));
    if (are_keywords_known(library))
        return;
    const Vec<Text> names = catalog::read_keyword_list(keywords).parts.map([](const auto& part) { return part.name; });
    ereport(NOTICE, errmsg("passing keywords to the ODBC driver unchecked: %s", join_text(names, ", ")),
            errhint("A driver may ignore a keyword that it does not know. Compare them with its manual."));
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
    if (given("database") != nullptr && !is_mysql_family(library) && library != Library::postgres)
        refuse_privileged("database", "This driver may take it for a file, which only a superuser may name.");
    if (given("host") != nullptr && strpbrk(given("host"), "/@") != nullptr)
        refuse_privileged("host", "Only a superuser may name a socket on the hub.");
}

} // namespace braid::odbc
