#include <algorithm>
#include <map>

#include "sources/duckdb/engine/files/formats/parquet_values.h"
#include "sources/duckdb/engine/files/formats/shape.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

constexpr int deepest_type = 64;

// A list of lists is written T[][], and a structure STRUCT(name T).
int depth_of(std::string_view type) {
    int open = 0, lists = 0, deepest = 0;
    for (const char character : type) {
        open += character == '(' ? 1 : character == ')' ? -1 : 0;
        lists = character == '[' ? lists + 1 : character == ']' ? lists : 0;
        deepest = std::max(deepest, open + lists);
    }
    return deepest;
}

SharedShape shape_of(Connection& connection, const std::string& alias) {
    Shape shape{.format = Format::parquet, .reader = "read_parquet"};
    const std::string file = "read_parquet(" + in_quotes(alias) + ", hive_partitioning = false)";
    for (const auto& row : connection.ask("SELECT column_name, column_type FROM (DESCRIBE FROM " + file + ')'))
        shape.fields.push_back({.name = row[0], .type = row[1], .sql = in_quotes(row[0], '"')});
    name_fields(shape.fields, alias);
    shape.arguments = parquet_arguments;
    for (const Field& field : shape.fields)
        if (depth_of(field.type) > deepest_type)
            throw Failure{"54001", "column " + named(field.name) + " of file " + named(alias) + " is nested too deeply",
                          "Lists, maps and structures may be nested " + std::to_string(deepest_type) + " deep."};
    read_exactly(connection, alias, shape);
    return std::make_shared<Shape>(std::move(shape));
}

// Files with the same signature have the same columns.
std::map<std::string, std::string> signatures(Connection& connection, std::span<const std::string> aliases) {
    std::map<std::string, std::string> by_alias;
    if (aliases.size() == 1)
        return by_alias;
    for (auto& row : connection.ask("SELECT file_name, md5(string_agg(concat_ws('/', name, type, type_length, "
                                    "repetition_type, num_children, converted_type, scale, precision, logical_type))) "
                                    "FROM parquet_schema(" +
                                    list_of(aliases) + ") GROUP BY file_name"))
        by_alias.emplace(std::move(row[0]), std::move(row[1]));
    return by_alias;
}

} // namespace

std::vector<SharedShape> parquet_shapes(Connection& connection, std::span<const std::string> aliases) {
    std::map<std::string, std::string> signature_of = signatures(connection, aliases);
    std::map<std::string, SharedShape> by_signature;
    std::vector<SharedShape> shapes;
    for (const std::string& alias : aliases) {
        SharedShape& shape = by_signature[signature_of[alias]];
        if (shape == nullptr)
            shape = shape_of(connection, alias);
        shapes.push_back(shape);
    }
    return shapes;
}

} // namespace braid::duckdb::engine::files
