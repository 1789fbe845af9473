#include "sources/duckdb/engine/json/jsonb.h"

#include <algorithm>
#include <map>

#include "sources/duckdb/engine/numbers/conversions.h"

namespace braid::duckdb::engine {
namespace {

using Kind = Json::Kind;

const Json* value_after(const Json* key) {
    return key->end();
}

const Json* next_key(const Json* key) {
    return value_after(key)->end();
}

bool are_equal_scalars(const Json& left, const Json& right) {
    if (left.text == right.text)
        return true;
    if (left.kind == Kind::number)
        return compare(parsed(left.text), parsed(right.text)) == 0;
    std::string room;
    return right.kind == Kind::string && is_string(left, right.characters(room));
}

void check_depth(int depth) {
    constexpr int most_depth = 10'000;
    if (depth > most_depth)
        throw Failure{"54001", "stack depth limit exceeded"};
}

// The keys that count, of which the shorter come first.
using SortedKeys = std::map<std::pair<size_t, std::string>, const Json*>;

SortedKeys sorted_keys(const Json& object) {
    SortedKeys keys;
    std::string room;
    for (const Json* key = object.first_child(); key != object.end(); key = next_key(key)) {
        const std::string_view name = key->characters(room);
        keys[{name.size(), std::string(name)}] = key;
    }
    return keys;
}

template <typename Test> bool has_all_sorted_members(const SortedKeys& whole, const SortedKeys& part, Test test) {
    return std::ranges::all_of(part, [&](const auto& wanted) {
        const auto found = whole.find(wanted.first);
        return found != whole.end() && test(*value_after(found->second), *value_after(wanted.second));
    });
}

// Whether each key of the part is in the whole, and its values pass the test.
template <typename Test> bool has_all_members(const Json& whole, const Json& part, Test test) {
    constexpr uint32_t most_searched_values = 200; // each key takes a pass over the whole
    if (part.size > most_searched_values)
        return has_all_sorted_members(sorted_keys(whole), sorted_keys(part), test);
    std::string room;
    for (const Json* key = part.first_child(); key != part.end(); key = next_key(key)) {
        const std::string_view name = key->characters(room);
        const Json* found = member_of(whole, name);
        if (found == nullptr)
            return false;
        if (!test(*found, *value_after(key)) && member_of(part, name) == value_after(key))
            return false;
    }
    return true;
}

bool are_equal_at(int depth, const Json& left, const Json& right) {
    check_depth(depth);
    if (left.kind != right.kind)
        return false;
    if (left.is_scalar())
        return are_equal_scalars(left, right);
    const auto is_same = [&](const Json& one, const Json& other) { return are_equal_at(depth + 1, one, other); };
    const auto anything = [](const Json&, const Json&) { return true; };
    if (left.kind == Kind::object)
        return has_all_members(right, left, anything) && has_all_members(left, right, is_same);
    const Json *one = left.first_child(), *other = right.first_child();
    for (; one != left.end() && other != right.end(); one = one->end(), other = other->end())
        if (!is_same(*one, *other))
            return false;
    return one == left.end() && other == right.end();
}

bool contains_at(int depth, const Json& whole, const Json& part) {
    check_depth(depth);
    if (whole.kind != part.kind)
        return false;
    if (part.is_scalar())
        return are_equal_scalars(whole, part);
    if (part.kind == Kind::array) {
        return !any_element(part, [&](const Json& wanted) {
            return !any_element(whole, [&](const Json& element) { return contains_at(depth + 1, element, wanted); });
        });
    }
    return has_all_members(
        whole, part, [&](const Json& found, const Json& wanted) { return contains_at(depth + 1, found, wanted); });
}

void append_string(std::string& text, std::string_view characters) {
    constexpr std::string_view escaped = "\"\\\b\f\n\r\t", letters = "\"\\bfnrt", hex = "0123456789abcdef";
    text += '"';
    for (const char byte : characters) {
        if (static_cast<unsigned char>(byte) >= ' ' && byte != '"' && byte != '\\')
            text += byte;
        else if (const size_t place = escaped.find(byte); place != escaped.npos)
            text += {'\\', letters[place]};
        else
            text += {'\\', 'u', '0', '0', hex[byte / hex.size()], hex[byte % hex.size()]};
    }
    text += '"';
}

void append_scalar(std::string& text, const Json& value) {
    const auto is_exponent = [](char letter) { return letter == 'e' || letter == 'E'; };
    std::string room;
    if (value.has_escapes)
        append_string(text, value.characters(room));
    else if (value.kind == Kind::number &&
             (value.text.starts_with("-0") || std::ranges::any_of(value.text, is_exponent)))
        text += text_of(parsed(value.text));
    else
        text += value.text;
}

// Some punctuation, and the value after it, if any.
struct Piece {
    std::string_view before;
    const Json* value = nullptr;
};

std::vector<Piece> pieces_of_object(const Json& object) {
    std::vector<Piece> pieces{{"{"}};
    for (const auto& [order, key] : sorted_keys(object)) {
        pieces.push_back({pieces.size() > 1 ? ", " : "", key});
        pieces.push_back({": ", value_after(key)});
    }
    pieces.push_back({"}"});
    return pieces;
}

std::vector<Piece> pieces_of_array(const Json& array) {
    std::vector<Piece> pieces{{"["}};
    for (const Json* element = array.first_child(); element != array.end(); element = element->end())
        pieces.push_back({pieces.size() > 1 ? ", " : "", element});
    pieces.push_back({"]"});
    return pieces;
}

} // namespace

bool is_string(const Json& value, std::string_view characters) {
    std::string room;
    return value.kind == Kind::string && value.characters(room) == characters;
}

const Json* member_of(const Json& object, std::string_view key) {
    if (object.kind != Kind::object)
        return nullptr;
    const Json* last = nullptr;
    for (const Json* candidate = object.first_child(); candidate != object.end(); candidate = next_key(candidate))
        if (is_string(*candidate, key))
            last = value_after(candidate);
    return last;
}

const Json* element_of(const Json& array, int64_t index) {
    if (array.kind != Kind::array)
        return nullptr;
    if (index < 0)
        index += count_elements(array);
    for (const Json* element = array.first_child(); element != array.end() && index >= 0; element = element->end())
        if (index-- == 0)
            return element;
    return nullptr;
}

int32_t count_elements(const Json& array) {
    int32_t count = 0;
    for (const Json* element = array.first_child(); element != array.end(); element = element->end())
        ++count;
    return count;
}

bool are_equal(const Json& left, const Json& right) {
    return are_equal_at(0, left, right);
}

// Only at the top does an array contain a bare scalar.
bool contains(const Json& whole, const Json& part) {
    if (whole.kind == Kind::array && part.is_scalar())
        return any_element(whole, [&](const Json& element) { return contains_at(0, element, part); });
    return contains_at(0, whole, part);
}

std::string printed(const Json& value) {
    std::string text;
    if (value.is_scalar()) {
        append_scalar(text, value);
        return text;
    }
    for (std::vector<Piece> waiting{{"", &value}}; !waiting.empty();) {
        const auto [before, next] = waiting.back();
        waiting.pop_back();
        text += before;
        if (next == nullptr)
            continue;
        if (next->is_scalar()) {
            append_scalar(text, *next);
            continue;
        }
        const std::vector<Piece> pieces = next->kind == Kind::object ? pieces_of_object(*next) : pieces_of_array(*next);
        waiting.insert(waiting.end(), pieces.rbegin(), pieces.rend());
    }
    return text;
}

} // namespace braid::duckdb::engine
