// The shapes of addresses: URLs, libpq's keywords, and the semicolon lists of ODBC and .NET.
#pragma once

#include "catalog/address.h"

namespace braid::catalog {

using Schemes = Vec<const Scheme*>;

struct AddressSyntax {
    Text scheme;            // in lower case, without "jdbc:" or "+driver"; null if the text is no URL
    Text path;              // of a URL, without its first slash
    Vec<AddressPart> parts; // keywords as written; a URL's login and hosts become user, password, host and port
    Text error;
};

// Null if there is none of this name.
const Scheme* find_scheme(const Schemes& schemes, Text name);

AddressSyntax read_address_syntax(Text text, const Schemes& schemes);

// Of text that is known to be a semicolon list.
AddressSyntax read_keyword_list(Text text);

} // namespace braid::catalog
