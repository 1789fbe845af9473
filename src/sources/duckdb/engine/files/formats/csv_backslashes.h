// Spark writes a quote within quotes as \" and a backslash there as \\. The standard writes them as "" and \.
#pragma once

#include <optional>
#include <string>

namespace braid::duckdb::engine::files {

inline constexpr std::string_view escaped_quote = "\\\"";

// The line as the standard writes it, or nothing if Spark could not have written it.
// `is_quoted` tells whether it begins within quotes, and afterwards whether it ends so.
std::optional<std::string> without_backslashes(std::string_view line, bool& is_quoted);

} // namespace braid::duckdb::engine::files
