// The keywords of a connection string that a user wrote. Drivers pass over one that they do not know without a word,
// also a demand for TLS in another client's spelling.
#pragma once

#include "catalog/address.h"
#include "catalog/address_tls.h"
#include "sources/odbc/address.h"

namespace braid::odbc {

struct KeywordReview {
    catalog::Tls tls;
    bool must_encrypt;                   // by `tls`, or because a certificate is named
    bool has_unchecked_tls;              // a keyword about TLS goes to a driver whose keywords are not known
    Vec<catalog::AddressPart> respelled; // as the driver must be told
    Vec<Text> unknown;                   // keywords that the driver would ignore
    Text refusal;                        // why a demand cannot be met; null if all can
};

// Either text may be null. Raises PostgreSQL's errors.
KeywordReview review_keywords(Library library, Text connection_string, Text sslmode);

// Whether all keywords of this driver are listed here.
bool are_keywords_known(Library library);

} // namespace braid::odbc
