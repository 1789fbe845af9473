// The wrapper braid_odbc: any database that has a driver for unixODBC.

#include "catalog/options.h"
#include "catalog/source_kind.h"
#include "remote/traits.h"
#include "sources/kinds.h"
#include "sources/odbc/address_form.h"
#include "sources/odbc/catalog/catalog.h"
#include "sources/odbc/driver.h"
#include "writer/writes.h"

extern "C" {
#include <catalog/pg_foreign_server_d.h>
#include <catalog/pg_user_mapping_d.h>
}

namespace braid::odbc {
namespace {

using namespace catalog;

constexpr Option options[] = {
    {"dsn", on_server, OptionValue::name, for_client},
    {"driver", on_server, OptionValue::name, for_client},
    {"host", on_server, OptionValue::name, for_client},
    {"port", on_server, OptionValue::ports, for_client},
    {"database", on_server, OptionValue::name, for_client},
    {"connect_timeout", on_server, OptionValue::amount, for_client},
    {"sslmode", on_server, OptionValue::choice, for_client, ssl_modes},
    {"connection_string", on_server | on_mapping, OptionValue::name, for_client | privileged},
    {"dialect", on_server, OptionValue::name},
};

bool is_driver_keyword(const AddressPart& part) {
    if (is_valid_option(kind, ForeignServerRelationId, part.name) ||
        is_valid_option(kind, UserMappingRelationId, part.name))
        return false;
    // One that would break out of its place in a connection string is left for the validator to refuse.
    return strpbrk(concat(part.name, part.value), ";{}=") == nullptr;
}

// Drivers each have keywords of their own, which Braid hands on.
List* options_for_address(const Address& address) {
    List* given = NIL;
    Vec<Text> keywords;
    for (const AddressPart& part : address.options) {
        if (is_driver_keyword(part))
            keywords.push(concat(part.name, "=", part.value));
        else
            given = with_option(given, part.name, part.value);
    }
    if (!keywords.empty())
        require_known_keywords(given, join_text(keywords, ";"));
    if (const Text more = option_text(given, "connection_string"))
        keywords.push(more);
    return with_option(given, "connection_string", keywords.empty() ? nullptr : join_text(keywords, ";"));
}

WriteAbilities abilities_at(Oid server) {
    const dialects::Dialect& dialect = remote::dialect_of({server, GetUserId()}, remote::Contact::never);
    return {.returns_rows = dialect.is_postgres,
            .ignores_conflicts = dialect.is_postgres,
            .runs_whole_writes = dialect.is_postgres || dialect.runs_whole_writes,
            .rows_per_insert = dialect.rows_per_insert};
}

} // namespace

constinit const SourceKind kind{
    .wrapper_name = "braid_odbc",
    .handler_name = "odbc_handler",
    .client_name = "an ODBC driver",
    .driver = driver,
    .source_catalog = schema::odbc::source,
    .write_abilities = abilities_at,
    .options = options,
    .validate_server = validate_server,
    .address_form = &address_form,
    .options_for_address = options_for_address,
    .takes_question_marks = true,
    .may_hold_mistyped_values = true,
    .facts_cost_a_round_trip = true,
    .indexing = Indexing::some,
};

} // namespace braid::odbc

BRAID_SQL_FUNCTION(braid_odbc_validator) {
    return braid::catalog::validate_options(braid::odbc::kind, fcinfo);
}
