#include "sources/trino/address_form.h"

#include "catalog/address_tls.h"

namespace braid::trino {
namespace {

using catalog::Tls;

constexpr catalog::Scheme schemes[] = {
    {.name = "trino"},
    {.name = "http", .is_alias = true},
    {.name = "https", .is_alias = true},
};

// The path is catalog/schema.
void read_path(catalog::Address& address) {
    Text path = address.take("database");
    if (const Text slash = path == nullptr ? nullptr : strchr(path, '/')) {
        if (address.schema == nullptr && slash[1] != '\0')
            address.schema = slash + 1;
        path = pnstrdup(path, slash - path);
    }
    if (!address.has("catalog"))
        address.set("catalog", path);
}

void finish(catalog::Address& address, Text /*text*/) {
    read_path(address);
    const Text host = address.take("host");
    Text port = address.take("port");
    const Tls tls = catalog::take_tls(address);
    if (host == nullptr || !address.has("catalog")) {
        address.error = "A Trino address needs a host and a catalog, as in trino://me@host:8080/hive.";
        return;
    }
    if (address.has_scheme("http") && tls >= Tls::require) {
        address.error = "It demands TLS, but begins with http. Write https.";
        return;
    }
    Text protocol = address.scheme->name;
    if (address.has_scheme("trino")) {
        const bool has_secret = address.has("password") || address.has("token");
        const bool suggests_tls = tls != Tls::disable && (has_secret || same_text(port, "443"));
        const bool uses_tls = tls >= Tls::require || suggests_tls;
        protocol = uses_tls ? "https" : "http";
        if (port == nullptr && !uses_tls)
            port = "8080";
    }
    const Text bracketed_host = strchr(host, ':') == nullptr ? host : concat("[", host, "]");
    address.set("url", concat(protocol, "://", bracketed_host, port == nullptr ? "" : concat(":", port)));
}

} // namespace

constinit const catalog::AddressForm address_form{.schemes = schemes, .finish = finish};

} // namespace braid::trino
