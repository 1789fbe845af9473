// The shapes of addresses: URLs, libpq's keywords, and the semicolon lists of ODBC and .NET.
#pragma once

#include "catalog/address.h"

namespace braid::catalog {

struct AddressSyntax {
    Text scheme;            // in lower case, without "jdbc:" or "+driver"; null if the text is no URL
    Text path;              // of a URL, without its first slash
    Vec<AddressPart> parts; // keywords as written; a URL's login and hosts become user, password, host and port
    Text error;
};

AddressSyntax read_address_syntax(Text text);

// Of text that is known to be a semicolon list.
AddressSyntax read_keyword_list(Text text);

} // namespace braid::catalog
