// Lengths, precisions and scales, as PostgreSQL packs them into a typmod. It exports no function for that.
#pragma once

#include "pg/postgres.h"

namespace braid::pg {

// The n of varchar(n) or char(n). Negative if none is declared.
constexpr int declared_length(int32 typmod) {
    return typmod - VARHDRSZ;
}

// Neither takes -1, the typmod of a plain numeric.
constexpr int numeric_precision(int32 typmod) {
    return (typmod - VARHDRSZ) >> 16;
}

// Negative for a type that rounds to tens or more. It is kept in 11 bits, with a sign.
constexpr int numeric_scale(int32 typmod) {
    constexpr int sign = 1 << 10;
    return (((typmod - VARHDRSZ) & (2 * sign - 1)) ^ sign) - sign;
}

// `scale` is not negative.
constexpr int32 numeric_typmod(int precision, int scale) {
    return ((precision << 16) | scale) + VARHDRSZ;
}

} // namespace braid::pg
