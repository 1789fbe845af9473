// What Braid can ask only of an engine that runs its functions, and that has PostgreSQL's grammar: WITH, DISTINCT ON,
// VALUES, LATERAL, every window frame, INTERSECT ALL, ANY and ALL, IS DISTINCT FROM, GREATEST and ordered aggregates.
//
// Such an engine keeps a char(n) without its trailing spaces, has a type of its own for a uuid, and computes
// expressions for many rows at once; see writer/dialect/padding.cpp and evaluation_order.cpp.
#pragma once

#include "pg/text.h"

namespace braid::dialects {

struct Extras {
    Text input;      // the table of rows that travel beside the statement, by its number; it has the columns c1, c2...
    Text only_value; // c1 of the subquery {0}. A second row is an error, but only where the value is needed
    Text collated_comparison; // below, at or above 0, as the string {0} is to {1} in the locale {2}
    Text regex_match;         // of {0} with the pattern {1}; see dialects/regex.h
    Text regex_replacement;   // likewise, by {2}, with the flags {3}
    Text range_offset;        // around a whole number in a RANGE frame, so that adding it cannot overflow
    Text discrete_percentile; // of the values {0}, at the fraction {1}
    Text large_grouping;      // goes before a statement that groups about 2 to the power of {0} rows
};

} // namespace braid::dialects
