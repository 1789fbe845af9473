// The dialect of a source that is none of the known. It has only what every SQL engine agrees on.

#include "dialects/known.h"

namespace braid::dialects {
namespace {

using enum Family;

constexpr Type types[] = {
    {integer, "BIGINT", "{0}"},
    {.family = text, .name = "VARCHAR(4000)", .literal = "{0}", .is_compared = false},
};

constexpr Spelling spellings[] = {
    {"count", {}, "COUNT(*)"},
    {"count", {any}, "COUNT({distinct}{0})"},
    {"min", {any}, "MIN({0})", When::ordered},
    {"max", {any}, "MAX({0})", When::ordered},
};

} // namespace

constinit const Dialect generic{
    .name = "generic",
    .title = "Any other source",
    .backslash = Backslash::unknown,
    .groups_by_expressions = false,
    .most_tables = 15,
    .types = types,
    .spellings = spellings,
};

} // namespace braid::dialects
