#include "catalog/options.h"

#include <cmath>

extern "C" {
#include <catalog/pg_attribute_d.h>
#include <catalog/pg_foreign_server_d.h>
#include <catalog/pg_foreign_table_d.h>
#include <catalog/pg_user_mapping_d.h>
#include <utils/guc.h>
#include <utils/varlena.h>
}

namespace braid::catalog {
namespace {

enum Place { server = 1, mapping = 2, table = 4, column = 8 };

enum class Kind {
    text,
    name, // not empty
    flag,
    count,    // a whole number above zero
    amount,   // a number that is not negative
    positive, // a number above zero
    choice,
    ports,
    url,
};

enum Trait {
    connection = 1, // handed to the client library
    privileged = 2, // reaches the hub's files or identity, so only a superuser may set it
};

struct Option {
    Text name;
    int places;
    Kind kind = Kind::text;
    int traits = 0;
    Text choices = nullptr;
};

constexpr Option common_options[] = {
    {"latency_ms", server, Kind::amount},
    {"bandwidth_mbps", server, Kind::positive},
    {"parallelism", server, Kind::count},
    {"scratch_schema", server, Kind::name},
    {"connection_limit", server, Kind::count},
    {"offload_catalog", server, Kind::name, privileged},
    {"offload_direct", mapping, Kind::flag, privileged},
    {"keep_connections", server, Kind::flag},
    {"updatable", server | table, Kind::flag},
    {"truncatable", server | table, Kind::flag},
    {"analyze_sampling", server | table, Kind::choice, 0, "off, auto, random, system, bernoulli"},
    {"user", mapping, Kind::text, connection},
    {"password", mapping, Kind::text, connection},
    {"password_required", mapping, Kind::flag, privileged},
    {"schema_name", table, Kind::name},
    {"table_name", table, Kind::name},
    {"query", table, Kind::name},
    {"query_wrap", table, Kind::flag},
    {"partition_predicate", table, Kind::name},
    {"replica_group", table, Kind::name},
    {"primary_key", table, Kind::name},
    {"unique_keys", table, Kind::name},
    {"foreign_keys", table, Kind::name},
    {"required_filter", table, Kind::name},
    {"source_indexes", table, Kind::name},
    {"column_name", column, Kind::name},
};

// The keywords of libpq 15 to 18, so that a dump from any of these hubs restores on any other.
constexpr Option postgres_options[] = {
    {"host", server, Kind::text, connection},
    {"hostaddr", server, Kind::text, connection},
    {"port", server, Kind::ports, connection},
    {"dbname", server, Kind::text, connection},
    {"options", server, Kind::text, connection},
    {"application_name", server, Kind::text, connection},
    {"connect_timeout", server, Kind::amount, connection},
    {"keepalives", server, Kind::amount, connection},
    {"keepalives_idle", server, Kind::amount, connection},
    {"keepalives_interval", server, Kind::amount, connection},
    {"keepalives_count", server, Kind::amount, connection},
    {"tcp_user_timeout", server, Kind::amount, connection},
    {"target_session_attrs", server, Kind::choice, connection,
     "any, read-write, read-only, primary, standby, prefer-standby"},
    {"load_balance_hosts", server, Kind::choice, connection, "disable, random"},
    {"min_protocol_version", server, Kind::text, connection},
    {"max_protocol_version", server, Kind::text, connection},
    {"require_auth", server, Kind::text, connection},
    {"requirepeer", server, Kind::text, connection},
    {"channel_binding", server, Kind::choice, connection, "disable, prefer, require"},
    {"sslmode", server, Kind::choice, connection, "disable, allow, prefer, require, verify-ca, verify-full"},
    {"sslnegotiation", server, Kind::choice, connection, "postgres, direct"},
    {"sslcertmode", server, Kind::choice, connection, "disable, allow, require"},
    {"sslcompression", server, Kind::text, connection},
    {"sslsni", server, Kind::text, connection},
    {"ssl_min_protocol_version", server, Kind::text, connection},
    {"ssl_max_protocol_version", server, Kind::text, connection},
    {"sslpassword", mapping, Kind::text, connection},
    {"gssencmode", server, Kind::choice, connection, "disable, prefer, require"},
    {"krbsrvname", server, Kind::text, connection},
    {"gsslib", server, Kind::text, connection},
    {"gssdelegation", server | mapping, Kind::text, connection},
    {"service", server, Kind::text, connection | privileged},
    {"passfile", server, Kind::text, connection | privileged},
    {"sslcert", server | mapping, Kind::text, connection | privileged},
    {"sslkey", server | mapping, Kind::text, connection | privileged},
    {"sslrootcert", server, Kind::text, connection | privileged},
    {"sslcrl", server, Kind::text, connection | privileged},
    {"sslcrldir", server, Kind::text, connection | privileged},
    // postgres_fdw's own.
    {"use_scram_passthrough", server | mapping, Kind::flag},
    {"use_remote_estimate", server | table, Kind::flag},
    {"async_capable", server | table, Kind::flag},
    {"fetch_size", server | table, Kind::count},
    {"batch_size", server | table, Kind::count},
    {"fdw_startup_cost", server, Kind::amount},
    {"fdw_tuple_cost", server, Kind::amount},
    {"extensions", server},
    {"parallel_commit", server, Kind::flag},
    {"parallel_abort", server, Kind::flag},
};

// Some drivers read and write the hub's files when SQL tells them to, so a query is privileged too.
constexpr Option odbc_options[] = {
    {"dsn", server, Kind::name, connection},
    {"driver", server, Kind::name, connection},
    {"host", server, Kind::name, connection},
    {"port", server, Kind::ports, connection},
    {"database", server, Kind::name, connection},
    {"connect_timeout", server, Kind::amount, connection},
    {"sslmode", server, Kind::choice, connection, "disable, allow, prefer, require, verify-ca, verify-full"},
    {"connection_string", server | mapping, Kind::name, connection | privileged},
    {"dialect", server, Kind::name},
    {"query", table, Kind::name, privileged},
};

constexpr Option trino_options[] = {
    {"url", server, Kind::url, connection},
    {"catalog", server, Kind::name, connection},
    {"connect_timeout", server, Kind::amount, connection},
    {"sslrootcert", server, Kind::name, connection | privileged},
    {"token", mapping, Kind::name, connection},
    {"query", table, Kind::name, privileged},
};

// What other tools call an option; no measure of spelling would find these.
constexpr std::pair<Text, Text> synonyms[] = {
    {"database", "dbname"},  {"db", "dbname"},     {"dbname", "database"}, {"server", "host"},
    {"hostname", "host"},    {"username", "user"}, {"uid", "user"},        {"pwd", "password"},
    {"ssl", "sslmode"},      {"sql", "query"},     {"key", "primary_key"}, {"schema", "schema_name"},
    {"table", "table_name"},
};

Vec<const Option*> options_of(Wrapper wrapper) {
    Vec<const Option*> options;
    const auto add = [&](const auto& rows) {
        for (const Option& option : rows)
            options.push(&option);
    };
    if (wrapper == Wrapper::postgres)
        add(postgres_options);
    if (wrapper == Wrapper::odbc)
        add(odbc_options);
    if (wrapper == Wrapper::trino)
        add(trino_options);
    add(common_options);
    return options;
}

const Option* find_option(Wrapper wrapper, Text name) {
    for (const Option* option : options_of(wrapper))
        if (same_text(option->name, name))
            return option;
    return nullptr;
}

int place_of(Oid catalog) {
    switch (catalog) {
    case ForeignServerRelationId:
        return server;
    case UserMappingRelationId:
        return mapping;
    case ForeignTableRelationId:
        return table;
    case AttributeRelationId:
        return column;
    default:
        return 0;
    }
}

Text place_name(int places) {
    if ((places & server) != 0)
        return "server";
    if ((places & mapping) != 0)
        return "user mapping";
    if ((places & table) != 0)
        return "foreign table";
    return (places & column) != 0 ? "column" : "foreign-data wrapper";
}

Text nearest_name(Wrapper wrapper, int place, Text name) {
    for (const auto& [theirs, ours] : synonyms)
        if (pg_strcasecmp(name, theirs) == 0 && find_option(wrapper, ours) != nullptr)
            return ours;
    Text nearest = nullptr;
    int least = 2 + static_cast<int>(strlen(name)) / 4; // a name further off is no slip of the hand
    for (const Option* option : options_of(wrapper)) {
        const int distance = varstr_levenshtein(name, static_cast<int>(strlen(name)), option->name,
                                                static_cast<int>(strlen(option->name)), 1, 1, 1, true);
        const int rank = pg_strcasecmp(name, option->name) == 0 ? 0 : distance;
        if (rank < least && ((option->places & place) != 0 || rank <= 1)) {
            least = rank;
            nearest = option->name;
        }
    }
    return nearest;
}

[[noreturn]] void refuse_name(Wrapper wrapper, int place, Text name) {
    const Option* meant = find_option(wrapper, name);
    if (Text nearest = nearest_name(wrapper, place, name); meant == nullptr && nearest != nullptr)
        meant = find_option(wrapper, nearest);
    Vec<Text> valid;
    for (const Option* option : options_of(wrapper))
        if ((option->places & place) != 0)
            valid.push(option->name);
    Text hint = valid.empty() ? "Set options on servers, user mappings, foreign tables and columns."
                              : psprintf("Valid options are: %s.", join_text(valid, ", "));
    if (meant != nullptr && (meant->places & place) != 0)
        hint = psprintf("Perhaps you meant the option \"%s\".", meant->name);
    else if (meant != nullptr)
        hint = psprintf("The option \"%s\" belongs on the %s.", meant->name, place_name(meant->places));
    ereport(ERROR, errcode(ERRCODE_FDW_INVALID_OPTION_NAME),
            errmsg("invalid option \"%s\" for a %s", name, place_name(place)), errhint("%s", hint));
}

bool is_port_list(Text value) {
    for (Text next = value;; ++next) {
        char* end = nullptr;
        const long port = strtol(next, &end, 10);
        if (end != next && (port < 1 || port > PG_UINT16_MAX))
            return false;
        next = end + strspn(end, " ");
        if (*next != ',')
            return *next == '\0';
    }
}

// Everyone can read a server's options, so there is no room for a login.
bool is_http_url(Text value) {
    value += strspn(value, " \t\r\n");
    const size_t scheme = pg_strncasecmp(value, "http://", strlen("http://")) == 0     ? strlen("http://")
                          : pg_strncasecmp(value, "https://", strlen("https://")) == 0 ? strlen("https://")
                                                                                       : 0;
    const Text end = value + strcspn(value, "@?# \t\r\n");
    return scheme > 0 && end > value + scheme && value[scheme] != '/' && end[strspn(end, " \t\r\n")] == '\0';
}

// What the value should have been, or null if it is fine.
Text expectation(const Option& option, Text value) {
    bool flag = false;
    int count = 0;
    double number = 0;
    const bool is_number = parse_real(value, &number, 0, nullptr) && std::isfinite(number);
    switch (option.kind) {
    case Kind::text:
        return nullptr;
    case Kind::name:
        return value[strspn(value, " \t\r\n")] != '\0' ? nullptr : "The value must not be empty.";
    case Kind::flag:
        return parse_bool(value, &flag) ? nullptr : "The value must be true or false.";
    case Kind::count:
        return parse_int(value, &count, 0, nullptr) && count > 0 ? nullptr
                                                                 : "The value must be a whole number above zero.";
    case Kind::amount:
        return is_number && number >= 0 ? nullptr : "The value must be a number, zero or above.";
    case Kind::positive:
        return is_number && number > 0 ? nullptr : "The value must be a number above zero.";
    case Kind::choice:
        return strchr(value, ',') == nullptr && strstr(concat(" ", option.choices, ","), concat(" ", value, ","))
                   ? nullptr
                   : psprintf("Valid values are: %s.", option.choices);
    case Kind::url:
        return is_http_url(value) ? nullptr
                                  : "The value must be like https://trino.example:8443. A user and a password belong "
                                    "on the user mapping.";
    case Kind::ports:
        return is_port_list(value) ? nullptr : "The value must be a port from 1 to 65535, or one for each host.";
    }
    pg_unreachable();
}

bool needs_superuser(const Option& option, List* options) {
    if (same_text(option.name, "password_required"))
        return !option_flag(options, option.name, true);
    if (same_text(option.name, "sslrootcert")) // "system" names no file
        return !same_text(option_text(options, option.name), "system");
    return (option.traits & privileged) != 0;
}

} // namespace

void validate_options(Wrapper wrapper, Oid catalog, List* options) {
    for (DefElem* given : each<DefElem>(options)) {
        if (!is_valid_option(wrapper, catalog, given->defname))
            refuse_name(wrapper, place_of(catalog), given->defname);
        const Option& option = *find_option(wrapper, given->defname);
        Text value = option_text(options, option.name, "");
        if (Text expected = expectation(option, value))
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("invalid value for option \"%s\": \"%s\"", option.name, value), errhint("%s", expected));
        if (needs_superuser(option, options) && !superuser())
            ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                    errmsg("permission denied to set option \"%s\"", option.name),
                    errdetail("The option lends the hub's files or identity, so only a superuser may create or alter "
                              "a %s that has it.",
                              place_name(place_of(catalog))));
    }
}

bool is_connection_option(Wrapper wrapper, Text name) {
    const Option* option = find_option(wrapper, name);
    return option != nullptr && (option->traits & connection) != 0;
}

bool is_valid_option(Wrapper wrapper, Oid catalog, Text name) {
    const Option* option = find_option(wrapper, name);
    return option != nullptr && (option->places & place_of(catalog)) != 0;
}

Text option_text(List* options, Text name, Text otherwise) {
    for (DefElem* option : each<DefElem>(options))
        if (same_text(option->defname, name) && option->arg != nullptr)
            return strVal(option->arg);
    return otherwise;
}

bool option_flag(List* options, Text name, bool otherwise) {
    bool flag = false;
    return parse_bool(option_text(options, name, ""), &flag) ? flag : otherwise;
}

double option_number(List* options, Text name, double otherwise) {
    double number = 0;
    return parse_real(option_text(options, name, ""), &number, 0, nullptr) ? number : otherwise;
}

List* with_option(List* options, Text name, Text value) {
    List* result = NIL;
    DefElem* pending = value == nullptr ? nullptr : makeDefElem(pstrdup(name), node_of(makeString(pstrdup(value))), -1);
    for (DefElem* option : each<DefElem>(options))
        if (!same_text(option->defname, name))
            result = lappend(result, option);
        else if (pending != nullptr)
            result = lappend(result, std::exchange(pending, nullptr));
    return pending == nullptr ? result : lappend(result, pending);
}

Text options_as_sql(List* options) {
    return join_text(vec_of<DefElem>(options).map([](DefElem* option) {
        return concat(quote_identifier(option->defname), " ", quote_literal_cstr(strVal(option->arg)));
    }),
                     ", ");
}

} // namespace braid::catalog
