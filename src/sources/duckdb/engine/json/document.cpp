#include "sources/duckdb/engine/json/document.h"

#include <algorithm>

#include "sources/duckdb/engine/errors.h"
#include "sources/duckdb/engine/functions/utf8.h"

namespace braid::duckdb::engine {
namespace {

using Kind = Json::Kind;

char closer_of(Kind container) {
    return container == Kind::object ? '}' : ']';
}

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

Failure invalid_json(std::string_view text) {
    constexpr int most_shown = 100;
    std::string shown;
    for (int count = 0; count < most_shown && !text.empty() && text.front() != '\0'; ++count)
        shown += take_character(text);
    return {"22P02", "invalid input syntax for type json", "The value begins with \"" + shown + "\".",
            "Correct the value, or declare its column as text."};
}

} // namespace

const Json& JsonReader::read(std::string_view text) {
    start_ = next_ = text.data();
    end_ = start_ + text.size();
    values_.clear();
    open_.clear();
    do {
        if (!open_.empty() && values_[open_.back()].kind == Kind::object)
            read_key();
        if (read_value())
            close_finished();
    } while (!open_.empty());
    peek_after_space();
    require(next_ == end_);
    return values_[0];
}

// False if it has only opened an array or object, whose first child follows.
bool JsonReader::read_value() {
    const char first = peek_after_space();
    if (first == '{' || first == '[') {
        const Kind kind = first == '{' ? Kind::object : Kind::array;
        open_.push_back(values_.size());
        add(kind, next_++);
        return peek_after_space() == closer_of(kind);
    }
    if (first == '"')
        read_string();
    else if (first == 'n')
        read_word(Kind::null, "null");
    else if (first == 't' || first == 'f')
        read_word(Kind::boolean, first == 't' ? "true" : "false");
    else
        read_number();
    return true;
}

void JsonReader::read_key() {
    require(peek_after_space() == '"');
    read_string();
    peek_after_space();
    require(take(':'));
}

void JsonReader::read_string() {
    const char* start = next_++;
    bool has_escapes = false;
    while (true) {
        next_ = std::ranges::find_if(next_, end_,
                                     [](unsigned char byte) { return byte == '"' || byte == '\\' || byte < ' '; });
        if (take('"'))
            break;
        require(peek() == '\\');
        std::string_view rest(next_, end_);
        const char32_t character = take_escape(rest);
        require(character != no_character);
        if (character == 0)
            throw Failure{"22P05", "unsupported Unicode escape sequence", "\\u0000 cannot be converted to text."};
        next_ = rest.data();
        has_escapes = true;
    }
    add(Kind::string, start);
    values_.back().has_escapes = has_escapes;
}

void JsonReader::read_number() {
    const char* start = next_;
    take('-');
    if (!take('0'))
        read_digits();
    if (take('.'))
        read_digits();
    if (take('e') || take('E')) {
        if (!take('+'))
            take('-');
        read_digits();
    }
    add(Kind::number, start);
}

inline void JsonReader::read_digits() {
    require(is_digit(peek()));
    while (is_digit(peek()))
        ++next_;
}

void JsonReader::read_word(Kind kind, std::string_view word) {
    const char* start = next_;
    require(std::string_view(next_, end_).starts_with(word));
    next_ += word.size();
    add(kind, start);
}

// After a value: up to the next comma, or to the end of the outermost.
void JsonReader::close_finished() {
    for (; !open_.empty(); open_.pop_back()) {
        peek_after_space();
        if (take(','))
            return;
        Json& container = values_[open_.back()];
        require(take(closer_of(container.kind)));
        container.size = static_cast<uint32_t>(values_.size() - open_.back());
        container.text = {container.text.data(), next_};
    }
}

inline void JsonReader::add(Kind kind, const char* start) {
    Json& value = values_.emplace_back();
    value.kind = kind;
    value.text = {start, next_};
}

inline char JsonReader::peek_after_space() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\t' || peek() == '\r')
        ++next_;
    return peek();
}

inline bool JsonReader::take(char wanted) {
    const bool is_next = peek() == wanted;
    next_ += is_next ? 1 : 0;
    return is_next;
}

inline void JsonReader::require(bool is_valid) const {
    if (!is_valid) [[unlikely]]
        throw invalid_json({start_, end_});
}

} // namespace braid::duckdb::engine
