// PostgreSQL's operators and functions of jsonb. The engine holds one as any JSON text that the hub would read as it.

#include "sources/duckdb/engine/functions/by_row.h"
#include "sources/duckdb/engine/json/jsonb.h"
#include "sources/duckdb/engine/numbers/conversions.h"

namespace braid::duckdb::engine {

// A constant is read only once for all the rows.
template <> class ArgumentReader<Json> {
public:
    explicit ArgumentReader(api::Vector* vector) : strings_(vector) {}

    const Json& operator[](api::Index row) {
        const std::string_view text = strings_[row];
        if (value_ == nullptr || !is_same_string(text, text_)) {
            value_ = &reader_.read(text);
            text_ = text;
        }
        return *value_;
    }

private:
    ArgumentReader<std::string_view> strings_;
    JsonReader reader_;
    std::string_view text_;
    const Json* value_ = nullptr;
};

namespace {

using Kind = Json::Kind;

std::optional<std::string_view> as_json(const Json* value) {
    return value != nullptr ? std::optional(value->text) : std::nullopt;
}

std::optional<std::string> as_text(const Json* value) {
    if (value == nullptr || value->kind == Kind::null)
        return std::nullopt;
    std::string room;
    return value->kind == Kind::string ? std::string(value->characters(room)) : printed(*value);
}

// PostgreSQL keeps a bare scalar as an array of one, which shows here.
const Json* at_index(const Json& value, int64_t index) {
    if (value.is_scalar())
        return index == 0 || index == -1 ? &value : nullptr;
    return element_of(value, index);
}

// One step of a path, which is an index if it meets an array.
const Json* at_step(const Json& value, std::string_view step) {
    if (value.kind != Kind::array)
        return member_of(value, step);
    const std::string digits(step);
    char* end = nullptr;
    const int64_t index = strtoll(digits.c_str(), &end, 10);
    return end != digits.c_str() && *end == '\0' ? element_of(value, index) : nullptr;
}

template <auto find, typename Key> std::optional<std::string_view> found_json(const Json& value, Key key) {
    return as_json(find(value, key));
}

template <auto find, typename Key> std::optional<std::string> found_text(const Json& value, Key key) {
    return as_text(find(value, key));
}

std::optional<std::string> whole_text(const Json& value) {
    return as_text(&value);
}

bool exists(const Json& value, std::string_view key) {
    if (value.kind != Kind::array)
        return is_string(value, key) || member_of(value, key) != nullptr;
    return any_element(value, [&](const Json& element) { return is_string(element, key); });
}

std::string_view type_of(const Json& value) {
    constexpr std::string_view names[] = {"null", "boolean", "number", "string", "array", "object"};
    return names[static_cast<int>(value.kind)];
}

// The text of a value that is to become a boolean or a number of the named type.
std::optional<std::string_view> scalar(const Json& value, std::string_view type, bool casts_null) {
    if (value.kind == (type == "boolean" ? Kind::boolean : Kind::number))
        return value.text;
    if (value.kind == Kind::null && casts_null)
        return std::nullopt;
    const std::string_view kind = value.kind == Kind::number ? "numeric" : type_of(value);
    throw Failure{"22023", "cannot cast jsonb " + std::string(kind) + " to type " + std::string(type)};
}

// The cast that follows checks the range of a smaller type.
std::optional<int64_t> integer(const Json& value, std::string_view type, bool casts_null) {
    const std::optional<std::string_view> text = scalar(value, type, casts_null);
    int64_t number = 0;
    if (!text)
        return std::nullopt;
    if (!try_plain_integer(*text, number) &&
        !try_plain_integer(text_of(rounded(parsed(*text), 0, Rounding::nearest)), number))
        throw Failure{"22003", std::string(type) + " out of range"};
    return number;
}

int32_t array_length(const Json& value) {
    if (value.kind != Kind::array)
        throw Failure{"22023",
                      std::string("cannot get array length of a ") + (value.is_scalar() ? "scalar" : "non-array")};
    return count_elements(value);
}

} // namespace

void add_json_functions(Connection& connection) {
    const ScalarFunction functions[] = {
        described<found_json<member_of, std::string_view>>("braid_json_member"),
        described<found_text<member_of, std::string_view>>("braid_json_member_text"),
        described<found_json<at_index, int64_t>>("braid_json_element"),
        described<found_text<at_index, int64_t>>("braid_json_element_text"),
        described<found_json<at_step, std::string_view>>("braid_json_step"),
        described<whole_text>("braid_json_whole_text"),
        described<printed>("braid_json_printed"),
        described<exists>("braid_json_exists"),
        described<contains>("braid_json_contains"),
        described<are_equal>("braid_json_equal"),
        fallible(described<scalar>("braid_json_scalar")),
        fallible(described<integer>("braid_json_integer")),
        described<type_of>("braid_json_type"),
        fallible(described<array_length>("braid_json_length")),
    };
    for (const ScalarFunction& function : functions)
        add_scalar_function(connection, function);
}

} // namespace braid::duckdb::engine
