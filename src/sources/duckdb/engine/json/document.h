// Reads JSON text by the rules of PostgreSQL's jsonb, with its errors.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sources/duckdb/engine/json/escapes.h"

namespace braid::duckdb::engine {

// A value lies in an array, right before all that it contains. In an object, each key comes before its value.
struct Json {
    enum class Kind : uint8_t { null, boolean, number, string, array, object };

    bool is_scalar() const { return kind < Kind::array; }
    const Json* first_child() const { return this + 1; }
    // The place after its last child, which is that of its next sibling.
    const Json* end() const { return this + size; }

    // Of a string: the characters that it stands for, which may be put in `room`.
    std::string_view characters(std::string& room) const {
        const std::string_view inside = text.substr(1, text.size() - 2);
        return has_escapes ? unescaped(inside, room) : inside;
    }

    Kind kind;
    bool has_escapes = false;
    uint32_t size = 1;     // in values, with itself
    std::string_view text; // as it was written
};

// Uses no recursion, so a document may have any depth.
class JsonReader {
public:
    // The result points into the text, and lasts until the next call.
    const Json& read(std::string_view text);

private:
    bool read_value();
    void read_key();
    void read_string();
    void read_number();
    void read_digits();
    void read_word(Json::Kind kind, std::string_view word);
    void close_finished();

    void add(Json::Kind kind, const char* start);
    char peek() const { return next_ != end_ ? *next_ : '\0'; }
    char peek_after_space();
    bool take(char wanted);
    void require(bool is_valid) const;

    const char* start_ = nullptr;
    const char* next_ = nullptr;
    const char* end_ = nullptr;
    std::vector<Json> values_;
    std::vector<size_t> open_; // the places of the arrays and objects around the next value
};

} // namespace braid::duckdb::engine
