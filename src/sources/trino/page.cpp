#include <algorithm>
#include <bit>
#include <charconv>
#include <simdjson.h>

#include "sources/trino/page.h"

extern "C" {
#include <port/pg_bswap.h>
}

namespace braid::trino {
namespace {

using Json = simdjson::dom::element;

// Thrown for a value that its field's type cannot hold.
struct Unsuitable {};

constexpr std::pair<std::string_view, int> sqlstates[] = {
    {"DIVISION_BY_ZERO", ERRCODE_DIVISION_BY_ZERO},
    {"NUMERIC_VALUE_OUT_OF_RANGE", ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE},
    {"INVALID_CAST_ARGUMENT", ERRCODE_INVALID_TEXT_REPRESENTATION},
    {"INVALID_FUNCTION_ARGUMENT", ERRCODE_INVALID_PARAMETER_VALUE},
    {"SUBQUERY_MULTIPLE_ROWS", ERRCODE_CARDINALITY_VIOLATION},
    {"CONSTRAINT_VIOLATION", ERRCODE_INTEGRITY_CONSTRAINT_VIOLATION},
    {"SYNTAX_ERROR", ERRCODE_SYNTAX_ERROR},
    {"TYPE_MISMATCH", ERRCODE_DATATYPE_MISMATCH},
    {"PERMISSION_DENIED", ERRCODE_INSUFFICIENT_PRIVILEGE},
    {"CATALOG_NOT_FOUND", ERRCODE_INVALID_CATALOG_NAME},
    {"SCHEMA_NOT_FOUND", ERRCODE_INVALID_SCHEMA_NAME},
    {"TABLE_NOT_FOUND", ERRCODE_UNDEFINED_TABLE},
    {"COLUMN_NOT_FOUND", ERRCODE_UNDEFINED_COLUMN},
    {"TABLE_ALREADY_EXISTS", ERRCODE_DUPLICATE_TABLE},
    {"NOT_SUPPORTED", ERRCODE_FEATURE_NOT_SUPPORTED},
    {"QUERY_TEXT_TOO_LARGE", ERRCODE_PROGRAM_LIMIT_EXCEEDED},
    {"ADMINISTRATIVELY_KILLED", ERRCODE_OPERATOR_INTERVENTION},
    {"INSUFFICIENT_RESOURCES", ERRCODE_INSUFFICIENT_RESOURCES}, // a type of error, where the others are names
};

std::string text_at(Json object, std::string_view key) {
    std::string_view text;
    return object[key].get(text) == simdjson::SUCCESS ? std::string(text) : std::string();
}

// As typeof() spells it.
std::string type_of(Json column) {
    std::string type = text_at(column, "type");
    if (type.starts_with("decimal"))
        std::erase(type, ' ');
    if (type.starts_with("INTERVAL"))
        std::ranges::transform(type, type.begin(),
                               [](char letter) { return letter == ' ' ? letter : letter - 'A' + 'a'; });
    return type;
}

pg::Error read_error(Json error, const std::string& query) {
    const std::string name = text_at(error, "errorName"), type = text_at(error, "errorType");
    pg::Error result(ERRCODE_FDW_ERROR, text_at(error, "message"),
                     "Trino query " + query + " failed with " + name + '.');
    for (const auto& [known, sqlstate] : sqlstates)
        if (known == name || known == type)
            result.sqlstate = sqlstate;
    return result;
}

template <typename Word> void append_big_endian(std::string& bytes, Word value) {
    if constexpr (sizeof value == 2)
        value = static_cast<Word>(pg_hton16(value));
    else if constexpr (sizeof value == 4)
        value = static_cast<Word>(pg_hton32(value));
    else
        value = static_cast<Word>(pg_hton64(value));
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Decimals, NaN and the infinities come as strings.
template <typename Number> Number number_in(Json value) {
    Number number{};
    if (value.get(number) == simdjson::SUCCESS)
        return number;
    std::string_view text;
    if (value.get(text) != simdjson::SUCCESS)
        throw Unsuitable{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end())
        throw Unsuitable{};
    return number;
}

template <typename Integer> void append_integer(std::string& bytes, Json value) {
    const auto number = number_in<int64_t>(value);
    if (!std::in_range<Integer>(number))
        throw Unsuitable{};
    append_big_endian(bytes, static_cast<Integer>(number));
}

void append_base64(std::string& bytes, std::string_view text) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32 pending = 0;
    int bits = 0;
    for (const char digit : text.substr(0, text.find('='))) {
        const size_t value = digits.find(digit);
        if (value == std::string_view::npos)
            throw Unsuitable{};
        pending = pending << 6 | static_cast<uint32>(value);
        if ((bits += 6) >= 8)
            bytes += static_cast<char>(pending >> (bits -= 8));
    }
}

// Trino has a year 0, and signs the years outside 0 to 9999.
void append_moment(std::string& bytes, std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    int year = 1;
    const char* rest = std::from_chars(text.begin(), text.end(), year).ptr;
    if (year > 0) {
        bytes += text;
        return;
    }
    const std::string digits = std::to_string(1 - int64{year});
    bytes.append(4 - std::min<size_t>(digits.size(), 4), '0').append(digits).append(rest, text.end()).append(" BC");
}

void append_text(std::string& bytes, Json value) {
    std::string_view text;
    if (value.get(text) == simdjson::SUCCESS)
        bytes += text;
    else
        bytes += simdjson::minify(value);
}

void append_array(std::string& bytes, simdjson::dom::array elements) {
    bytes += '{';
    for (const Json element : elements) {
        bytes += bytes.back() == '{' ? "" : ",";
        if (element.is_null()) {
            bytes += "NULL";
        } else if (element.is_array()) {
            append_array(bytes, element);
        } else {
            std::string text;
            append_text(text, element);
            bytes += '"';
            for (const char byte : text)
                bytes.append(byte == '"' || byte == '\\' ? 1 : 0, '\\') += byte;
            bytes += '"';
        }
    }
    bytes += '}';
}

void append_value(std::string& bytes, Json value, const Field& field) {
    switch (field.type) {
    case BOOLOID:
        return bytes.push_back(static_cast<bool>(value) ? 1 : 0);
    case INT2OID:
        return append_integer<int16>(bytes, value);
    case INT4OID:
        return append_integer<int32>(bytes, value);
    case INT8OID:
        return append_integer<int64>(bytes, value);
    case FLOAT4OID:
        return append_big_endian(bytes, std::bit_cast<uint32>(static_cast<float>(number_in<double>(value))));
    case FLOAT8OID:
        return append_big_endian(bytes, std::bit_cast<uint64>(number_in<double>(value)));
    case BYTEAOID:
        return append_base64(bytes, value);
    case DATEOID:
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
        return append_moment(bytes, value);
    default:
        return field.is_array && value.is_array() ? append_array(bytes, value) : append_text(bytes, value);
    }
}

void append_field(std::string& bytes, Json value, const Field& field) {
    const size_t start = bytes.size();
    append_big_endian(bytes, PG_UINT32_MAX);
    if (value.is_null())
        return;
    append_value(bytes, value, field);
    const uint32 length = pg_hton32(static_cast<uint32>(bytes.size() - start - sizeof length));
    memcpy(&bytes[start], &length, sizeof length);
}

pg::Error unsuitable(const Field& field) {
    return {ERRCODE_FDW_INVALID_DATA_TYPE,
            "Trino sent a value that does not suit " + field.name,
            {},
            "Declare the column with the type that it has at the source."};
}

// A row may have more values than there are fields.
void read_rows(simdjson::dom::array rows, const std::vector<Field>& fields, Page& page) {
    for (const simdjson::dom::array row : rows) {
        auto field = fields.begin();
        try {
            for (auto value = row.begin(); value != row.end() && field != fields.end(); ++value, ++field)
                append_field(page.rows, *value, *field);
        } catch (const Unsuitable&) {
            page.error = unsuitable(*field);
        } catch (const simdjson::simdjson_error&) {
            page.error = unsuitable(*field);
        }
        if (!page.error && field != fields.end())
            page.error.emplace(ERRCODE_FDW_INVALID_COLUMN_NUMBER, "Trino sent no value for " + field->name);
        if (page.error)
            return;
        page.row_ends.push_back(page.rows.size());
    }
}

Page read_page(Json reply, const std::vector<Field>& fields) {
    Page page{.next_uri = text_at(reply, "nextUri")};
    const std::string query(static_cast<std::string_view>(reply["id"]));
    Json part;
    const auto has = [&](std::string_view key) { return reply[key].get(part) == simdjson::SUCCESS && !part.is_null(); };
    if (has("columns"))
        for (const Json column : simdjson::dom::array(part))
            page.columns.push_back({text_at(column, "name"), type_of(column)});
    if (has("updateCount"))
        page.update_count = static_cast<int64_t>(part);
    if (has("error"))
        page.error = read_error(part, query);
    else if (has("data"))
        read_rows(part, fields, page);
    return page;
}

} // namespace

bool Field::is_text() const {
    return type != BOOLOID && type != INT2OID && type != INT4OID && type != INT8OID && type != FLOAT4OID &&
           type != FLOAT8OID && type != BYTEAOID;
}

struct PageParser::State {
    simdjson::dom::parser parser;
};

PageParser::PageParser() : state_(std::make_unique<State>()) {}
PageParser::~PageParser() = default;

Page PageParser::parse(std::string& reply, const std::vector<Field>& fields) {
    reply.reserve(reply.size() + simdjson::SIMDJSON_PADDING); // which spares the parser a copy
    try {
        return read_page(state_->parser.parse(reply), fields);
    } catch (const simdjson::simdjson_error& error) {
        throw pg::Error(ERRCODE_PROTOCOL_VIOLATION, "could not read a reply of Trino", error.what(),
                        "Check that the server's url is that of a Trino coordinator.");
    }
}

Coordinator PageParser::parse_coordinator(std::string& reply) {
    Coordinator coordinator;
    const auto info = state_->parser.parse(reply);
    if (info["starting"].get(coordinator.is_starting) != simdjson::SUCCESS)
        coordinator.is_starting = false;
    std::string_view version;
    if (info["nodeVersion"]["version"].get(version) == simdjson::SUCCESS)
        std::from_chars(version.begin(), version.end(), coordinator.release); // a vendor may add a suffix
    return coordinator;
}

} // namespace braid::trino
