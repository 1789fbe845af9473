// What the engines share whose dialects are written from their manuals.
// None compares text: each can be set to ignore case, or pads strings when it compares them. They only group by it.
#pragma once

#include <algorithm>
#include <array>

#include "dialects/dialect.h"

namespace braid::dialects {

constexpr Text cast_to_decimal = "CAST({0} AS DECIMAL({1}, {2}))";
constexpr Text standard_limit = " OFFSET {1} ROWS FETCH NEXT {0} ROWS ONLY";

// The first spelling that fits is used, so an engine's own come first.
template <size_t count> consteval auto with_standard_spellings(const Spelling (&own)[count]) {
    using enum Family;
    constexpr Spelling standard[] = {
        {"+", {decimal, decimal}, "({0} + {1})"},
        {"-", {decimal, decimal}, "({0} - {1})"},
        {"*", {decimal, decimal}, "({0} * {1})"},
        {"-", {decimal}, "(- {0})"},
        {"abs", {decimal}, "ABS({0})"},
        {"int2", {integer}, "{0}"},
        {"int4", {integer}, "{0}"},
        {"int8", {integer}, "{0}"},
        {"numeric", {integer}, "{0}"},
        {"count", {}, "COUNT(*)"},
        {"count", {any}, "COUNT({distinct}{0})"},
        // A sum keeps the type of its argument, or little more, and would overflow there.
        {"sum", {integer}, "SUM({distinct}CAST({0} AS DECIMAL(37, 0)))"},
        {"sum", {decimal}, "SUM({distinct}CAST({0} AS DECIMAL(37, {scale})))", When::roomy_sum},
        {"min", {any}, "MIN({0})", When::ordered},
        {"max", {any}, "MAX({0})", When::ordered},
    };
    std::array<Spelling, count + std::size(standard)> all{};
    std::ranges::copy(standard, std::ranges::copy(own, all.begin()).out);
    return all;
}

} // namespace braid::dialects
