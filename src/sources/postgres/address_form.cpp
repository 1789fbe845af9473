#include "sources/postgres/address_form.h"

#include "catalog/address_tls.h"

namespace braid::libpq {
namespace {

constexpr catalog::Scheme schemes[] = {
    {.name = "postgresql"},
    {.name = "postgres", .is_alias = true},
    {.name = "pgsql", .is_alias = true},
};

// The colon in "host:5432". A socket's folder, an IPv6 address and a list of hosts have none that counts.
Text colon_before_port(Text host) {
    if (host == nullptr || host[0] == '/')
        return nullptr;
    const Text colon = strchr(host, ':');
    return colon != nullptr && strpbrk(colon + 1, ":,") == nullptr ? colon : nullptr;
}

void finish(catalog::Address& address, Text /*text*/) {
    address.set("dbname", address.take("database"));
    Text host = address.take("host");
    if (const Text colon = colon_before_port(host)) {
        address.set("port", colon + 1);
        host = pnstrdup(host, colon - host);
    }
    address.set("host", host);
    const catalog::Tls tls = catalog::take_tls(address);
    address.set("sslmode", catalog::sslmode_of(tls));
}

} // namespace

constinit const catalog::AddressForm address_form{.schemes = schemes, .finish = finish, .takes_bare_keywords = true};

} // namespace braid::libpq
