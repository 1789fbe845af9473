// Reads where a source is and how to log in, from a URL or connection string as other tools write it.
// PQconninfoParse knows only libpq's two forms, and its messages quote the text, password included.
//
// This and each AddressForm call nothing of PostgreSQL but its allocator and string helpers, so they can be fuzzed.
#pragma once

#include <span>

#include "pg/text.h"

namespace braid::catalog {

struct AddressPart {
    Text name; // one of Braid's option names, if the keyword is known
    Text value;
};

// What a URL begins with.
struct Scheme {
    Text name;
    bool is_alias = false;            // messages do not offer it
    bool names_file = false;          // the URL has no host, and may lack the two slashes
    bool has_jdbc_semicolons = false; // in a JDBC URL, the keywords follow a semicolon and not a question mark
};

struct AddressForm;

struct Address {
    const AddressForm* form;  // of the kind of source that it is for
    const Scheme* scheme;     // null if the text is no URL
    Vec<AddressPart> options; // of the server and the user mapping, each name once. A URL's path is "database".
    Text schema;              // null if the text names none
    Vec<Text> ignored;        // keywords that only concern another client
    Text error;               // a sentence that quotes nothing of the text; null if all is well

    bool has_scheme(Text name) const { return scheme != nullptr && same_text(scheme->name, name); }
    bool has(Text name) const;
    // Removes the option and returns its value, or null.
    Text take(Text name);
    // An empty value says nothing, and of two values the later wins.
    void set(Text name, Text value);
};

// How the addresses of one kind of source are written. An address goes to the first form that claims it, else to the
// one that has its scheme, else to the one that takes bare keywords.
struct AddressForm {
    std::span<const Scheme> schemes;
    // Turns the parts into the kind's own options, or sets the error.
    void (&finish)(Address& address, Text text);
    // It is also asked about text that could not be read, where `address` holds only the error.
    bool (*claims)(const Address& address, Text text) = nullptr;
    bool takes_bare_keywords = false;
};

inline constexpr size_t longest_address = 8192;

Address parse_address(Text text, const Vec<const AddressForm*>& forms);

} // namespace braid::catalog
