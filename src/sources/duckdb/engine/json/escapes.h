// The escapes in a JSON string.
#pragma once

#include <string>
#include <string_view>

namespace braid::duckdb::engine {

inline constexpr char32_t no_character = 0xFFFFFFFF;

// Removes one from the text, which begins with a backslash. Gives no_character if it is invalid.
char32_t take_escape(std::string_view& rest);

// Of what stands between a string's quotes. The result lies in `room`.
std::string_view unescaped(std::string_view rest, std::string& room);

} // namespace braid::duckdb::engine
