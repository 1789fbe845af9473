// The patterns by which a source finds strings. The writer calls these for constants, and a driver for parameters.
#pragma once

#include "dialects/dialect.h"

namespace braid::dialects {

// What the hub does to a column's letters before it tests them.
enum class Folding {
    none,
    ascii, // lower or upper, under a collation that knows no other letters
    lower,
    upper,
};

// How the hub tests a column against a string.
struct TextTest {
    bool is_like; // or else for equality
    Folding folding;
};

// Whether a LIKE pattern is valid, and short enough for any source.
bool is_sendable_pattern(Text pattern);

// The literal that stands for the string in the source's test. Without folding, that test is the dialect's own LIKE
// and exact. With it, it is `loose_match`, which passes every row that the hub will, and some more.
Text pattern_literal(const Dialect& dialect, TextTest match, Text string);

// A condition on the start of the column that an index can serve, and that all matching rows meet under any collation.
// Null if there is none.
Text prefix_condition(const Dialect& dialect, TextTest match, Text string, Text column);

// Likewise for a column that holds the UUID, or one of those in the array, in a usual spelling.
Text uuid_condition(const Dialect& dialect, Oid type, Datum value, Text column);

} // namespace braid::dialects
