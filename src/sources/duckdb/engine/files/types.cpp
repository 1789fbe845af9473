#include "sources/duckdb/engine/files/types.h"

namespace braid::duckdb::engine::files {
namespace {

constexpr std::pair<std::string_view, Exact> integers[] = {
    {"TINYINT", {2, 3, 0, true}},          {"SMALLINT", {4, 5, 0, true}},         {"INTEGER", {9, 10, 0, true}},
    {"BIGINT", {18, 19, 0, true}},         {"UTINYINT", {2, 3, 0, true, false}},  {"USMALLINT", {4, 5, 0, true, false}},
    {"UINTEGER", {9, 10, 0, true, false}}, {"UBIGINT", {19, 20, 0, true, false}},
};

constexpr std::pair<std::string_view, std::string_view> hub_types[] = {
    {"BOOLEAN", "boolean"},
    {"TINYINT", "smallint"},
    {"UTINYINT", "smallint"},
    {"SMALLINT", "smallint"},
    {"USMALLINT", "integer"},
    {"INTEGER", "integer"},
    {"UINTEGER", "bigint"},
    {"BIGINT", "bigint"},
    {"UBIGINT", "numeric(20,0)"},
    {"FLOAT", "real"},
    {"DOUBLE", "double precision"},
    {long_number_type, "numeric"},
    {"VARCHAR", "text"},
    {"DATE", "date"},
    {"TIME", "time"},
    {"TIME WITH TIME ZONE", "timetz"},
    {"TIMESTAMP", "timestamp"},
    {"TIMESTAMP_S", "timestamp"},
    {"TIMESTAMP_MS", "timestamp"},
    {"TIMESTAMP_NS", "timestamp"},
    {instant_type, "timestamptz"},
    {"INTERVAL", "interval"},
    {"UUID", "uuid"},
};

constexpr int digits_of_double = 15, digits_of_float = 6;

// Empty unless it may be an array's element.
std::string plain_hub_type(std::string_view type) {
    for (const auto& [theirs, ours] : hub_types)
        if (type == theirs)
            return std::string(ours);
    return type.starts_with("DECIMAL(") && type.ends_with(')') ? "numeric" + std::string(type.substr(type.find('(')))
                                                               : "";
}

} // namespace

std::optional<Exact> exact_type(std::string_view type) {
    for (const auto& [name, exact] : integers)
        if (type == name)
            return exact;
    if (!type.starts_with("DECIMAL(") || !type.ends_with(')'))
        return std::nullopt;
    const int digits = std::stoi(std::string(type.substr(type.find('(') + 1)));
    const int scale = std::stoi(std::string(type.substr(type.find(',') + 1)));
    return Exact{digits - scale, digits - scale, scale};
}

bool always_holds(std::string_view target, std::string_view source) {
    const std::optional<Exact> to = exact_type(target);
    const std::optional<Exact> from = exact_type(source);
    if (target == source)
        return true;
    if (to && from)
        return to->whole_digits >= from->most_whole_digits && to->scale >= from->scale &&
               (to->is_signed || !from->is_signed);
    if (from && is_float(target))
        return from->most_whole_digits + from->scale <= (target == "DOUBLE" ? digits_of_double : digits_of_float);
    if (target == "TIMESTAMP" || target == instant_type)
        return is_moment(source) && source != "TIMESTAMP_NS" && !is_nested(source);
    return target == "DOUBLE" && source == "FLOAT";
}

std::string common_type(const std::string& first, const std::string& second) {
    const auto is_none = [](const std::string& type) { return type.empty() || type == "\"NULL\""; };
    if (second == instant_type && always_holds(second, first)) // a timestamp would lose the zone
        return second;
    if (is_none(second) || always_holds(first, second))
        return first;
    if (is_none(first) || always_holds(second, first))
        return second;
    const std::optional<Exact> one = exact_type(first), other = exact_type(second);
    if (one && other) {
        const int scale = std::max(one->scale, other->scale);
        const int digits = std::max(one->most_whole_digits, other->most_whole_digits) + scale;
        return "DECIMAL(" + std::to_string(std::min(digits, most_digits)) + ',' + std::to_string(scale) + ')';
    }
    if ((one || is_float(first)) && (other || is_float(second)))
        return "DOUBLE";
    if (is_nested(first) && is_nested(second))
        return "JSON";
    // INSERT writes JSON, arrays of text and intervals as text.
    for (const auto& [type, other_type] : {std::pair(first, second), std::pair(second, first)})
        if (other_type == "VARCHAR" && (is_nested(type) || type == "JSON" || type == "INTERVAL"))
            return type;
    return hub_type_of(first) == hub_type_of(second) ? first : "VARCHAR";
}

std::string hub_type_of(std::string_view type) {
    if (type.ends_with("[]") && type != "TIMESTAMP_NS[]")
        if (const std::string element = plain_hub_type(type.substr(0, type.size() - 2)); !element.empty())
            return element + "[]";
    if (is_nested(type) || type == "JSON")
        return "jsonb";
    if (type == "BLOB")
        return "bytea";
    const std::string plain = plain_hub_type(type);
    return plain.empty() ? "text" : plain;
}

} // namespace braid::duckdb::engine::files
