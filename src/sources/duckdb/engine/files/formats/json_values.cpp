// DuckDB has checked the syntax of a JSON file. Whatever else comes here is at least never read past its end.

#include "sources/duckdb/engine/files/formats/json_values.h"

#include <algorithm>

#include "sources/duckdb/engine/files/names.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/functions/functions.h"
#include "sources/duckdb/engine/json/escapes.h"

namespace braid::duckdb::engine::files {
namespace {

bool is_between_values(char character) {
    return character == ',' || character == ':' || static_cast<unsigned char>(character) <= ' ';
}

bool is_closing(char character) {
    return character == '}' || character == ']';
}

// An odd number of backslashes escapes a quote.
size_t end_of_string(std::string_view json, size_t start) {
    size_t at = json.find('"', start + 1);
    while (at < json.size() && json[at - 1] == '\\' && (at - json.find_last_not_of('\\', at - 1)) % 2 == 0)
        at = json.find('"', at + 1);
    return at < json.size() ? at + 1 : json.size();
}

size_t end_of_nested(std::string_view json) {
    size_t at = 1;
    for (size_t depth = 1; depth > 0 && at < json.size();) {
        const char character = json[at];
        depth += character == '{' || character == '[' ? 1 : 0;
        depth -= is_closing(character) ? 1 : 0;
        at = character == '"' ? end_of_string(json, at) : at + 1;
    }
    return at;
}

void skip_to_item(std::string_view& rest) {
    while (!rest.empty() && is_between_values(rest[0]))
        rest.remove_prefix(1);
}

// The next key or value of an object or array whose opening has been taken. Empty at its end.
std::string_view take_item(std::string_view& rest) {
    skip_to_item(rest);
    size_t length = 0;
    if (rest.starts_with('"'))
        length = end_of_string(rest, 0);
    else if (rest.starts_with('{') || rest.starts_with('['))
        length = end_of_nested(rest);
    else
        while (length < rest.size() && !is_between_values(rest[length]) && !is_closing(rest[length]))
            ++length;
    const std::string_view item = rest.substr(0, length);
    rest.remove_prefix(length);
    return item;
}

// The result may lie in `room`.
std::string_view text_of(std::string_view item, std::string& room) {
    if (!item.starts_with('"'))
        return item;
    const std::string_view inside = item.substr(1, item.size() - 2);
    return inside.find('\\') == inside.npos ? inside : unescaped(inside, room);
}

struct Place {
    uint32_t start = 0, length = 0; // no length for a null, or a key that is missing
};

class Keys {
public:
    explicit Keys(std::string_view list) {
        for (const std::string_view key : split(list, ',')) {
            names_.push_back(percent_decoded(key));
            const bool is_plain = names_.back().find_first_of("\"\\") == std::string::npos;
            spellings_.push_back(is_plain ? named(names_.back()) : "");
        }
    }

    size_t count() const { return names_.size(); }

    // The number of the next key, which is count() for an unknown one. Keys mostly come in order, and without escapes.
    std::optional<size_t> take(std::string_view& rest, size_t expected) {
        skip_to_item(rest);
        if (expected < count() && !spellings_[expected].empty() && rest.starts_with(spellings_[expected])) {
            rest.remove_prefix(spellings_[expected].size());
            return expected;
        }
        const std::string_view item = take_item(rest);
        if (item.empty())
            return std::nullopt;
        return std::ranges::find(names_, text_of(item, room_)) - names_.begin();
    }

private:
    std::vector<std::string> names_, spellings_;
    std::string room_;
};

// Of a repeated key the last value counts, as in PostgreSQL.
[[gnu::flatten]] void places_function(const Call& call) {
    const auto* objects = call.values<api::String>(0);
    std::optional<Keys> keys;
    std::vector<Place> places;
    call.each_row([&](api::Index row) {
        if (!keys)
            keys.emplace(call.values<api::String>(1)[row].view());
        places.assign(keys->count(), {});
        const std::string_view object = objects[row].view();
        std::string_view rest = object.substr(object.find('{') + 1);
        for (std::optional<size_t> key = keys->take(rest, 0); key; key = keys->take(rest, *key + 1)) {
            const std::string_view value = take_item(rest);
            if (*key < places.size())
                places[*key] = {static_cast<uint32_t>(value.data() - object.data()),
                                static_cast<uint32_t>(value == "null" ? 0 : value.size())};
        }
        api::set_string(call.result, row,
                        {reinterpret_cast<const char*>(places.data()), places.size() * sizeof(Place)});
    });
}

template <bool as_text> void value_function(const Call& call) {
    const auto* objects = call.values<api::String>(0);
    const auto* places = call.values<api::String>(1);
    const auto* numbers = call.values<int32_t>(2);
    std::string room;
    call.each_row([&](api::Index row) {
        Place place;
        places[row].view().copy(reinterpret_cast<char*>(&place), sizeof place, numbers[row] * sizeof place);
        const std::string_view value = objects[row].view().substr(place.start, place.length);
        if (value.empty())
            api::set_null(call.result, row);
        else
            api::set_string(call.result, row, as_text ? text_of(value, room) : value);
    });
}

std::string array_element(std::string_view item) {
    if (item == "null")
        return "NULL";
    std::string room, element = "\"";
    for (const char character : text_of(item, room)) {
        element += character == '"' || character == '\\' ? "\\" : "";
        element += character;
    }
    return element + '"';
}

// NULL for what is no array.
void array_function(const Call& call) {
    const auto* values = call.values<api::String>(0);
    call.each_row([&](api::Index row) {
        std::string_view rest = values[row].view();
        const std::string_view value = take_item(rest);
        if (!value.starts_with('['))
            return api::set_null(call.result, row);
        rest = value.substr(1);
        std::string elements;
        for (std::string_view item = take_item(rest); !item.empty(); item = take_item(rest))
            add_to_list(elements, array_element(item), ",");
        api::set_string(call.result, row, '{' + elements + '}');
    });
}

} // namespace

void add_json_functions(Connection& connection) {
    using enum api::TypeId;
    add_scalar_function(connection, {"braid_json_places", {varchar, varchar}, blob, places_function});
    add_scalar_function(connection, {"braid_json_value", {varchar, blob, integer}, varchar, value_function<false>});
    add_scalar_function(connection, {"braid_json_text", {varchar, blob, integer}, varchar, value_function<true>});
    add_scalar_function(connection, {"braid_json_array", {varchar}, varchar, array_function});
}

} // namespace braid::duckdb::engine::files
