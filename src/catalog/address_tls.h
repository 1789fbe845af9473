// The many ways in which clients' addresses ask for TLS, read as one of libpq's modes.
#pragma once

#include "catalog/address.h"

namespace braid::catalog {

// From the weakest to the strongest.
enum class Tls { unsaid, disable, allow, prefer, require, verify_ca, verify_full };

// Null for `unsaid`.
Text sslmode_of(Tls mode);

// In lower case, and without the separators that clients disagree on: "SSL Mode" and "ssl-mode" are "sslmode".
Text plain_keyword(Text keyword);

// Whether a keyword sounds as if it concerned TLS, so that it may not be passed over.
bool sounds_like_tls(Text keyword);

class TlsWishes {
public:
    // False if the keyword is not one of these spellings.
    bool take(Text keyword, Text value);
    // Where keywords disagree, the strongest counts.
    Tls mode() const;

    Text error = nullptr; // a sentence that quotes no value

private:
    Tls strongest_ = Tls::unsaid;
    bool distrusts_certificate_ = false;
};

// Takes every spelling of a wish for TLS out of the options, and sets the error if one is not understood.
Tls take_tls(Address& address);

} // namespace braid::catalog
