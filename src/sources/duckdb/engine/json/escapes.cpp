#include "sources/duckdb/engine/json/escapes.h"

#include <charconv>
#include <cstdint>

#include "sources/duckdb/engine/errors.h"
#include "sources/duckdb/engine/functions/utf8.h"

namespace braid::duckdb::engine {
namespace {

// Removes one such as \u00e9 from the text.
char32_t take_code_unit(std::string_view& rest) {
    constexpr size_t length = 6;
    constexpr int hexadecimal = 16;
    uint16_t unit = 0;
    if (rest.size() < length || !rest.starts_with("\\u") ||
        std::from_chars(rest.data() + 2, rest.data() + length, unit, hexadecimal).ptr != rest.data() + length)
        return no_character;
    rest.remove_prefix(length);
    return unit;
}

} // namespace

char32_t take_escape(std::string_view& rest) {
    constexpr std::string_view letters = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
    constexpr char32_t first_half = 0xD800, second_half = 0xDC00, halves = 0x400;
    if (const size_t place = rest.size() > 1 ? letters.find(rest[1]) : letters.npos; place != letters.npos) {
        rest.remove_prefix(2);
        return meanings[place];
    }
    const char32_t unit = take_code_unit(rest);
    if (unit < first_half || unit >= second_half + halves)
        return unit;
    const char32_t second = take_code_unit(rest);
    if (unit >= second_half || second < second_half || second >= second_half + halves)
        return no_character;
    return 0x10000 + (unit - first_half) * halves + (second - second_half);
}

std::string_view unescaped(std::string_view rest, std::string& room) {
    room.clear();
    for (size_t plain = rest.find('\\'); plain != rest.npos; plain = rest.find('\\')) {
        room += rest.substr(0, plain);
        rest.remove_prefix(plain);
        const char32_t character = take_escape(rest);
        if (character == no_character)
            throw Failure{"22P02", "invalid input syntax for type json", "A string has an invalid escape sequence."};
        append_character(room, character);
    }
    return room += rest;
}

} // namespace braid::duckdb::engine
