// What the parts of an address mean: which wrapper, and which of its options.

#include "catalog/address.h"

#include "catalog/address_syntax.h"
#include "catalog/address_tls.h"

namespace braid::catalog {
namespace {

struct Scheme {
    Text name;
    Wrapper wrapper;
    Text driver = nullptr;       // as its package registers it
    bool keeps_keywords = false; // its URLs have the driver's own words for TLS
};

constexpr Scheme schemes[] = {
    {"postgresql", Wrapper::postgres},
    {"postgres", Wrapper::postgres},
    {"pgsql", Wrapper::postgres},
    {"mysql", Wrapper::odbc, "MariaDB Unicode"},
    {"mariadb", Wrapper::odbc, "MariaDB Unicode"},
    {"sqlite", Wrapper::odbc, "SQLite3"},
    {"sqlserver", Wrapper::odbc, "ODBC Driver 18 for SQL Server", true},
    {"mssql", Wrapper::odbc, "ODBC Driver 18 for SQL Server", true},
    {"odbc", Wrapper::odbc},
    {"trino", Wrapper::trino},
    {"http", Wrapper::trino},
    {"https", Wrapper::trino},
};

// Keywords are compared in lower case and without spaces.
constexpr std::pair<Text, Text> spellings[] = {
    {"server", "host"},
    {"servername", "host"},
    {"hostname", "host"},
    {"datasource", "host"},
    {"dbname", "database"},
    {"db", "database"},
    {"databasename", "database"},
    {"initialcatalog", "database"},
    {"username", "user"},
    {"userid", "user"},
    {"uid", "user"},
    {"pwd", "password"},
    {"accesstoken", "token"},
    {"access_token", "token"},
    {"currentschema", "schema"},
    {"searchpath", "schema"},
    {"applicationname", "application_name"},
    {"connecttimeout", "connect_timeout"},
    {"timeout", "connect_timeout"},
    {"channelbinding", "channel_binding"},
    {"pghost", "host"},
    {"pgport", "port"},
    {"pgdatabase", "database"},
    {"pguser", "user"},
    {"pgpassword", "password"},
    {"pgsslmode", "sslmode"},
};

// These tune a client's pool or text encoding. Anything else that is unknown is refused: it may concern security.
constexpr Text client_keywords[] = {"pooling",
                                    "minpoolsize",
                                    "maxpoolsize",
                                    "maximumpoolsize",
                                    "pool_timeout",
                                    "pgbouncer",
                                    "preparethreshold",
                                    "rewritebatchedinserts",
                                    "commandtimeout",
                                    "sockettimeout",
                                    "client_encoding",
                                    "charset",
                                    "characterencoding",
                                    "useunicode",
                                    "servertimezone",
                                    "fallback_application_name",
                                    "autoreconnect",
                                    "allowpublickeyretrieval",
                                    "zerodatetimebehavior",
                                    "parsetime",
                                    "loc",
                                    "uselegacydatetimecode",
                                    "cacheprepstmts",
                                    "useserverprepstmts",
                                    "allowmultiqueries",
                                    "connectiontimezone"};

Text folded(Text text) {
    char* const result = pstrdup(text);
    char* end = result;
    for (; *text != '\0'; ++text)
        if (*text != ' ')
            *end++ = static_cast<char>(pg_ascii_tolower(*text));
    *end = '\0';
    return result;
}

Text take(Address& address, Text name) {
    for (int index = 0; index < address.options.size(); ++index)
        if (const AddressPart part = address.options[index]; same_text(part.name, name)) {
            address.options.erase(index);
            return part.value;
        }
    return nullptr;
}

// An empty value says nothing, and of two values the later wins.
void set(Address& address, Text name, Text value) {
    if (value == nullptr || value[0] == '\0')
        return;
    take(address, name);
    address.options.push({name, value});
}

bool has(const Address& address, Text name) {
    return address.options.any([&](const AddressPart& part) { return same_text(part.name, name); });
}

void add_part(Address& address, const AddressPart& part) {
    Text name = folded(part.name);
    for (const auto& [theirs, ours] : spellings)
        name = same_text(name, theirs) ? ours : name;
    for (Text keyword : client_keywords)
        if (same_text(name, keyword))
            return address.ignored.push(keyword);
    set(address, name, part.value);
}

// Takes every spelling of a wish for TLS out of the options.
Tls take_tls(Address& address) {
    TlsWishes wishes;
    address.options =
        address.options.where([&](const AddressPart& part) { return !wishes.take(part.name, part.value); });
    address.error = wishes.error;
    return wishes.mode();
}

void finish_postgres(Address& address) {
    set(address, "dbname", take(address, "database"));
    Text host = take(address, "host");
    if (Text colon = host == nullptr ? nullptr : strchr(host, ':');
        colon != nullptr && host[0] != '/' && strpbrk(colon + 1, ":,") == nullptr) {
        set(address, "port", colon + 1);
        host = pnstrdup(host, colon - host);
    }
    set(address, "host", host);
    set(address, "sslmode", sslmode_of(take_tls(address)));
}

// The path is catalog/schema.
void finish_trino(Address& address, Text scheme) {
    Text path = take(address, "database");
    if (Text slash = path == nullptr ? nullptr : strchr(path, '/')) {
        address.schema = address.schema == nullptr && slash[1] != '\0' ? slash + 1 : address.schema;
        path = pnstrdup(path, slash - path);
    }
    if (!has(address, "catalog"))
        set(address, "catalog", path);
    Text host = take(address, "host");
    Text port = take(address, "port");
    const Tls tls = take_tls(address);
    if (host == nullptr || !has(address, "catalog")) {
        address.error = "A Trino address needs a host and a catalog, as in trino://me@host:8080/hive.";
        return;
    }
    if (same_text(scheme, "http") && tls >= Tls::require) {
        address.error = "It demands TLS, but begins with http. Write https.";
        return;
    }
    if (same_text(scheme, "trino")) {
        const bool has_secret = has(address, "password") || has(address, "token");
        const bool suggests_tls = tls != Tls::disable && (has_secret || same_text(port, "443"));
        scheme = tls >= Tls::require || suggests_tls ? "https" : "http";
        port = port == nullptr && same_text(scheme, "http") ? "8080" : port;
    }
    set(address, "url",
        concat(scheme, "://", strchr(host, ':') == nullptr ? host : concat("[", host, "]"), port == nullptr ? "" : ":",
               port == nullptr ? "" : port));
}

// In ODBC's own form the keywords are the driver's, whose "SSLMode" is not Braid's option.
void finish_odbc(Address& address, const Scheme* scheme) {
    const bool names_driver = has(address, "dsn") || has(address, "driver");
    const bool names_engine = scheme != nullptr && scheme->driver != nullptr;
    if (!names_driver && names_engine)
        set(address, "driver", scheme->driver);
    else if (!names_driver)
        set(address, "dsn", take(address, "host"));
    if (names_engine && !scheme->keeps_keywords)
        set(address, "sslmode", sslmode_of(take_tls(address)));
    else
        set(address, "SSLMode", take(address, "sslmode"));
}

const Scheme* find_scheme(Text name) {
    for (const Scheme& scheme : schemes)
        if (same_text(scheme.name, name))
            return &scheme;
    return nullptr;
}

} // namespace

Address parse_address(Text text) {
    if (strlen(text) > longest_address)
        return {.error = "It is longer than 8192 bytes."};
    const AddressSyntax syntax = read_address_syntax(text);
    const Scheme* scheme = find_scheme(syntax.scheme);
    if (syntax.error != nullptr)
        return {.error = syntax.error};
    if (syntax.scheme != nullptr && scheme == nullptr)
        return {.error = "The URL does not begin with postgresql, mysql, mariadb, sqlite, sqlserver, odbc or trino."};
    if (scheme == nullptr && syntax.parts.empty())
        return {.error = "It is empty."};

    Address address{};
    // sqlite:///a.db and sqlite:////a.db both mean /a.db, as a path relative to the server's directory is of no use.
    const bool has_two_slashes = same_text(syntax.scheme, "sqlite") && strncmp(syntax.path, "//", 2) == 0;
    set(address, "database", has_two_slashes ? syntax.path + 1 : syntax.path);
    for (const AddressPart& part : syntax.parts)
        add_part(address, part);
    address.schema = take(address, "schema");
    const bool names_driver = has(address, "dsn") || has(address, "driver");
    address.wrapper = names_driver ? Wrapper::odbc : scheme != nullptr ? scheme->wrapper : Wrapper::postgres;
    if (address.wrapper == Wrapper::postgres)
        finish_postgres(address);
    else if (address.wrapper == Wrapper::trino)
        finish_trino(address, syntax.scheme);
    else
        finish_odbc(address, scheme);
    return address;
}

} // namespace braid::catalog
