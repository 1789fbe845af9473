// How a kind of source lists its options.
#pragma once

#include "pg/text.h"

namespace braid::catalog {

// Where an option may stand. These are bits.
enum OptionPlace { on_server = 1, on_mapping = 2, on_table = 4, on_column = 8 };

enum class OptionValue {
    text,
    name, // not empty
    flag,
    count,    // a whole number above zero
    amount,   // a number that is not negative
    positive, // a number above zero
    choice,
    ports,
};

// These are bits.
enum OptionTrait {
    for_client = 1, // handed to the client library
    privileged = 2, // reaches the hub's files or identity, so only a superuser may set it
};

struct Option {
    Text name;
    int places;
    OptionValue value = OptionValue::text;
    int traits = 0;
    Text choices = nullptr;
    Text (*objection)(Text value) = nullptr;   // a further check: what the value should have been, or null
    bool (*is_harmless)(Text value) = nullptr; // anyone may set a privileged option to such a value
};

// As in libpq, whose names other clients' options follow.
inline constexpr Text ssl_modes = "disable, allow, prefer, require, verify-ca, verify-full";

// As the value of sslrootcert, it names no file.
inline bool names_system_certificates(Text value) {
    return same_text(value, "system");
}

} // namespace braid::catalog
