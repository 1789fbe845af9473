// A Numeric to and from its other forms.
#pragma once

#include "sources/duckdb/engine/numbers/numeric.h"

namespace braid::duckdb::engine {

// The form in which DuckDB holds it, a BLOB. Those sort as the numbers do, and equal numbers by their scales.
void pack(const Numeric& number, std::string& bytes);
Numeric unpacked(std::string_view bytes);

// As PostgreSQL writes it. An exponent is also read.
std::string text_of(const Numeric& number);
Numeric parsed(std::string_view text);
Failure invalid_number(std::string_view text, std::string_view type);

// These round as PostgreSQL's casts do, and throw their errors.
Numeric numeric_of(double number, int significant_digits);
template <typename Float> Float float_of(const Numeric& number);

// False unless the text is only digits, perhaps after a minus, and they fit.
bool try_plain_integer(std::string_view text, int64_t& number);

// number * 10^scale, which is whole and has at most 38 digits.
__int128 units_of(const Numeric& number, int scale);

// Appends a field in PostgreSQL's binary form.
void append_numeric(std::string& fields, const Numeric& number);

} // namespace braid::duckdb::engine
