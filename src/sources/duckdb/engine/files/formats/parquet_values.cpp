#include "sources/duckdb/engine/files/formats/parquet_values.h"

#include <algorithm>

#include "sources/duckdb/engine/files/formats/nested_values.h"
#include "sources/duckdb/engine/files/formats/parquet_footer.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/files/types.h"
#include "sources/duckdb/engine/functions/functions.h"

namespace braid::duckdb::engine::files {
namespace {

constexpr int64_t nanoseconds_in_microsecond = 1000;

// The members of a Field, with @ for the stored value.
struct Reading {
    std::string cut_type; // that DuckDB gives it
    std::string type, sql, exact_text = {}, is_cut = {};
    Bare bare = Bare::as_stored;
};

std::optional<Reading> reading_for(const std::string& kind, const std::string& scale) {
    const std::string instant(instant_type), zoned_time = "TIME WITH TIME ZONE";
    const std::string nanoseconds = "CAST(make_timestamp_ns(@) AS VARCHAR) || '+00'";
    if (kind == "int96")
        return Reading{"TIMESTAMP",
                       "TIMESTAMP",
                       "braid_int96(@)",
                       "CASE braid_int96_rest(@) WHEN 0 THEN CAST(braid_int96(@) AS VARCHAR) ELSE strftime("
                       "braid_int96(@), '%Y-%m-%d %H:%M:%S.%f') || printf('%03d', braid_int96_rest(@)) END",
                       "braid_int96_rest(@) <> 0",
                       Bare::int96_as_bytes};
    if (kind == "instant")
        return Reading{instant, instant, "make_timestamptz(@ // 1000)", nanoseconds, "@ % 1000 <> 0"};
    if (kind == "time")
        return Reading{zoned_time, zoned_time, "CAST(CAST(make_timestamp(@ // 1000) AS TIME) AS TIMETZ)",
                       "substr(" + nanoseconds + ", 12)", "@ % 1000 <> 0"};
    if (kind == "decimal")
        return Reading{"DOUBLE", std::string(long_number_type), "braid_long_decimal(@, " + scale + ')'};
    return std::nullopt;
}

std::string applied(std::string_view pattern, const std::string& value) {
    std::string sql;
    for (const char character : pattern)
        sql += character == '@' ? value : std::string(1, character);
    return '(' + sql + ')';
}

std::string applied_to_leaves(std::string_view pattern, const Field& field) {
    const auto change = [&](std::string_view /*type*/, const std::string& value) { return applied(pattern, value); };
    return with_changed_leaves(field.type, field.sql, change);
}

// False if the value lies deeper in the field than in one list.
bool take_reading(Field& field, const Reading& reading) {
    const bool is_list = field.type == reading.cut_type + "[]";
    if (!is_list && field.type != reading.cut_type)
        return false;
    if (!reading.is_cut.empty()) {
        const std::string text = applied_to_leaves(reading.exact_text, field);
        const std::string is_cut = applied_to_leaves(reading.is_cut, field);
        field.exact_text = is_list ? "CAST(to_json(" + text + ") AS VARCHAR)" : text;
        field.is_cut = is_list ? "list_contains(" + is_cut + ", true)" : is_cut;
    }
    field.sql = applied_to_leaves(reading.sql, field);
    field.type = reading.type + (is_list ? "[]" : "");
    return true;
}

struct Leaf {
    size_t place; // in the schema
    std::optional<Reading> reading;

    bool is_time() const { return reading && !reading->exact_text.empty(); }
};

// A nested value becomes JSON, in which a time is a text anyway. False if DuckDB shows other leaves, as of a variant.
bool take_times_as_texts(Field& field, const std::vector<Leaf>& leaves) {
    size_t count = 0;
    bool is_as_stored = true;
    const auto change = [&](std::string_view type, const std::string& value) {
        const size_t index = count++;
        if (index >= leaves.size() || !leaves[index].is_time())
            return value;
        const Reading reading = leaves[index].reading.value_or(Reading{});
        is_as_stored = is_as_stored && type == reading.cut_type;
        return applied(reading.exact_text, value);
    };
    std::string sql = with_changed_leaves(field.type, field.sql, change);
    if (!is_as_stored || count != leaves.size())
        return false;
    field.sql = std::move(sql);
    return true;
}

// The nanoseconds since midnight, and then the Julian day.
std::pair<int64_t, uint32_t> int96_parts(std::string_view bytes) {
    std::pair<int64_t, uint32_t> parts;
    if (bytes.size() != sizeof parts.first + sizeof parts.second)
        throw Failure{"22000", "a Parquet file has a damaged time"};
    memcpy(&parts.first, bytes.data(), sizeof parts.first);
    memcpy(&parts.second, bytes.data() + sizeof parts.first, sizeof parts.second);
    return parts;
}

// Spark lets its most distant times wrap around, and wrapping once more restores them.
void int96_function(const Call& call) {
    constexpr uint64_t julian_day_of_1970 = 2'440'588, microseconds_in_day = 86'400'000'000;
    const auto* stored = call.values<api::String>(0);
    auto* results = api::values_of<uint64_t>(call.result);
    call.each_row([&](api::Index row) {
        const auto [nanoseconds, day] = int96_parts(stored[row].view());
        results[row] = (day - julian_day_of_1970) * microseconds_in_day + nanoseconds / nanoseconds_in_microsecond;
    });
}

void int96_rest_function(const Call& call) {
    const auto* stored = call.values<api::String>(0);
    auto* results = api::values_of<int64_t>(call.result);
    call.each_row(
        [&](api::Index row) { results[row] = int96_parts(stored[row].view()).first % nanoseconds_in_microsecond; });
}

// From two's complement, with the highest byte first.
std::string decimal_text(std::string_view bytes, size_t scale) {
    constexpr size_t most_bytes = 512; // more than a numeric of 1,000 digits needs
    if (bytes.size() > most_bytes || scale > 3 * most_bytes)
        throw Failure{"22003", "a Parquet file has a decimal with too many digits"};
    const bool is_negative = !bytes.empty() && static_cast<int8_t>(bytes[0]) < 0;
    std::string digits; // the lowest first
    const auto multiply_and_add = [&](int factor, int carry) {
        for (char& digit : digits) {
            carry += (digit - '0') * factor;
            digit = static_cast<char>('0' + carry % 10);
            carry /= 10;
        }
        for (; carry > 0; carry /= 10)
            digits += static_cast<char>('0' + carry % 10);
    };
    for (const uint8_t byte : bytes)
        multiply_and_add(256, is_negative ? 255 - byte : byte);
    multiply_and_add(1, is_negative ? 1 : 0);
    digits.resize(std::max(digits.size(), scale + 1), '0');
    digits.insert(scale, scale > 0 ? "." : "");
    digits += is_negative ? "-" : "";
    return {digits.rbegin(), digits.rend()};
}

void long_decimal_function(const Call& call) {
    const auto* stored = call.values<api::String>(0);
    const auto* scales = call.values<int32_t>(1);
    call.each_row(
        [&](api::Index row) { api::set_string(call.result, row, decimal_text(stored[row].view(), scales[row])); });
}

} // namespace

// The schema lists each element before those within it, and begins with the row itself.
void read_exactly(Connection& connection, const std::string& alias, Shape& shape) {
    const auto may_be_cut = [](const Field& field) {
        return field.type.find("TIME") != std::string::npos || field.type.find("DOUBLE") != std::string::npos;
    };
    if (std::ranges::none_of(shape.fields, may_be_cut))
        return;
    const auto elements = connection.ask(
        "SELECT CAST(coalesce(num_children, 0) AS VARCHAR), CASE WHEN type = 'INT96' THEN 'int96' "
        "WHEN logical_type LIKE 'TimestampType%isAdjustedToUTC=1%NanoSeconds%' THEN 'instant' "
        "WHEN logical_type LIKE 'TimeType%isAdjustedToUTC=1%NanoSeconds%' THEN 'time' "
        "WHEN precision > 38 AND type LIKE '%BYTE_ARRAY' THEN 'decimal' END, CAST(coalesce(scale, 0) AS VARCHAR) "
        "FROM parquet_schema(" +
        in_quotes(alias) + ')');
    enum { children, kind, scale };
    const auto as_it_is = std::make_shared<const Shape>(shape);
    BareColumns bare;
    size_t place = 1;
    bool has_nested_times = false;
    for (Field& field : shape.fields) {
        std::vector<Leaf> leaves;
        for (int64_t left = 1; left > 0 && place < elements.size(); ++place) {
            const std::vector<std::string>& element = elements[place];
            left += std::stoll(element[children]) - 1;
            if (element[children] == "0")
                leaves.push_back({place, reading_for(element[kind], element[scale])});
        }
        const auto is_taken = [&](const Leaf& leaf) { return leaf.reading && take_reading(field, *leaf.reading); };
        const bool is_plain = leaves.size() == 1 && is_taken(leaves[0]);
        const bool has_texts =
            !is_plain && std::ranges::any_of(leaves, &Leaf::is_time) && take_times_as_texts(field, leaves);
        has_nested_times = has_nested_times || has_texts;
        for (const Leaf& leaf : leaves) {
            if (leaf.reading && (is_plain || (has_texts && leaf.is_time())))
                bare[leaf.place] = leaf.reading->bare;
            else if (leaf.reading)
                shape.remarks.push_back({"values within column " + named(field.name) + " may lose digits",
                                         leaf.is_time()
                                             ? "A time in it is read to the microsecond."
                                             : "A decimal of more than 38 digits in it is read as a float."});
        }
    }
    if (!bare.empty())
        shape.stand_in = with_bare_columns(bare);
    // INT96 has no statistics to skip by.
    const auto is_instant = [&](const auto& column) { return elements[column.first][kind] == "instant"; };
    if (!bare.empty() && !has_nested_times && std::ranges::all_of(bare, is_instant))
        shape.if_whole = as_it_is;
}

void add_parquet_functions(Connection& connection) {
    using enum api::TypeId;
    add_scalar_function(connection, {"braid_int96", {blob}, timestamp, int96_function});
    add_scalar_function(connection, {"braid_int96_rest", {blob}, bigint, int96_rest_function});
    add_scalar_function(connection, {"braid_long_decimal", {blob, integer}, varchar, long_decimal_function});
}

} // namespace braid::duckdb::engine::files
