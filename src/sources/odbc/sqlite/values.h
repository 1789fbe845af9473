// What a value stored in SQLite means under the type that the hub declares. Calls nothing in PostgreSQL.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace braid::odbc::sqlite {

// In one of SQLite's storage classes.
struct Value {
    enum Kind { null, integer, real, text, blob } kind;
    int64_t whole = 0;
    double number = 0;
    std::string_view bytes;
};

// Room for a text that a reader makes.
using Spelling = std::array<char, 40>;

struct DeclaredType {
    // Equal values come out alike, and SQLite orders what comes out as PostgreSQL does. Nothing if it is unreadable.
    std::optional<Value> (*read)(const Value& stored, const DeclaredType& type, Spelling& room);
    int64_t highest = 0; // of an integer, or of a decimal without its point
    int size = -1;       // the first number in the type's parentheses
    double factor = 1;   // that takes a decimal's point away
};

// By the name that format_type gives, such as numeric(9,2). Nothing for a type that has no reader.
std::optional<DeclaredType> declared_type(std::string_view name);

} // namespace braid::odbc::sqlite
