// What the parts of an address mean: which kind of source, and the keywords that all kinds share.

#include "catalog/address.h"

#include <algorithm>

#include "catalog/address_syntax.h"

namespace braid::catalog {
namespace {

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

void add_part(Address& address, const AddressPart& part) {
    Text name = folded(part.name);
    for (const auto& [theirs, ours] : spellings)
        if (same_text(name, theirs))
            name = ours;
    for (Text keyword : client_keywords)
        if (same_text(name, keyword))
            return address.ignored.push(keyword);
    address.set(name, part.value);
}

Text unknown_scheme_error(const Schemes& schemes) {
    Vec<Text> names;
    for (const Scheme* scheme : schemes)
        if (!scheme->is_alias)
            names.push(scheme->name);
    const Text last = names.back();
    names.erase(names.size() - 1);
    return concat("The URL does not begin with ", join_text(names, ", "), " or ", last, ".");
}

// The parts under the names that all kinds share.
Address read_parts(Text text, const Schemes& schemes) {
    const AddressSyntax syntax = read_address_syntax(text, schemes);
    if (syntax.error != nullptr)
        return {.error = syntax.error};
    Address address{.scheme = find_scheme(schemes, syntax.scheme)};
    if (syntax.scheme != nullptr && address.scheme == nullptr)
        return {.error = unknown_scheme_error(schemes)};
    if (syntax.scheme == nullptr && syntax.parts.empty())
        return {.error = "It is empty."};
    address.set("database", syntax.path);
    for (const AddressPart& part : syntax.parts)
        add_part(address, part);
    address.schema = address.take("schema");
    return address;
}

bool fits(const AddressForm& form, const Scheme* scheme) {
    if (scheme == nullptr)
        return form.takes_bare_keywords;
    return std::ranges::any_of(form.schemes, [&](const Scheme& own) { return &own == scheme; });
}

// Null if the address has an error, and no form claims it.
const AddressForm* form_for(const Address& address, Text text, const Vec<const AddressForm*>& forms) {
    for (const AddressForm* form : forms)
        if (form->claims != nullptr && form->claims(address, text))
            return form;
    if (address.error != nullptr)
        return nullptr;
    for (const AddressForm* form : forms)
        if (fits(*form, address.scheme))
            return form;
    return nullptr;
}

} // namespace

bool Address::has(Text name) const {
    return options.any([&](const AddressPart& part) { return same_text(part.name, name); });
}

Text Address::take(Text name) {
    for (int index = 0; index < options.size(); ++index) {
        const AddressPart part = options[index];
        if (same_text(part.name, name)) {
            options.erase(index);
            return part.value;
        }
    }
    return nullptr;
}

void Address::set(Text name, Text value) {
    if (value == nullptr || value[0] == '\0')
        return;
    take(name);
    options.push({name, value});
}

Address parse_address(Text text, const Vec<const AddressForm*>& forms) {
    if (strlen(text) > longest_address)
        return {.error = "It is longer than 8192 bytes."};
    Schemes schemes;
    for (const AddressForm* form : forms)
        for (const Scheme& scheme : form->schemes)
            schemes.push(&scheme);
    Address address = read_parts(text, schemes);
    const AddressForm* form = form_for(address, text, forms);
    if (form != nullptr)
        form->finish(address, text);
    address.form = form;
    return address;
}

} // namespace braid::catalog
