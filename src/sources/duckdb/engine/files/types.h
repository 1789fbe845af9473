// DuckDB's types, by the names that DESCRIBE gives them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace braid::duckdb::engine::files {

inline constexpr std::string_view instant_type = "TIMESTAMP WITH TIME ZONE";
inline constexpr std::string_view long_number_type = "LONG_NUMBER"; // Braid's name for a decimal that is read as text
inline constexpr int most_digits = 38;

// The range of an integer or a decimal.
struct Exact {
    int whole_digits;      // that every number may have
    int most_whole_digits; // that some have
    int scale = 0;
    bool is_integer = false;
    bool is_signed = true;
};

std::optional<Exact> exact_type(std::string_view type);

inline bool is_float(std::string_view type) {
    return type == "FLOAT" || type == "DOUBLE";
}

inline bool is_moment(std::string_view type) {
    return type == "DATE" || type.starts_with("TIMESTAMP");
}

inline bool is_nested(std::string_view type) {
    return type.ends_with(']') || type.starts_with("STRUCT") || type.starts_with("MAP") || type == "VARIANT";
}

// Whether a cast keeps every value as it is.
bool always_holds(std::string_view target, std::string_view source);

// For a column that has these types in two files. An empty one stands for none.
std::string common_type(const std::string& first, const std::string& second);

// In which PostgreSQL holds its values. Text if nothing else does.
std::string hub_type_of(std::string_view type);

} // namespace braid::duckdb::engine::files
