// JSON Lines, or one array of objects. Each key is a column. A plain value is read as text, as in a CSV file.

#include <map>
#include <ostream>
#include <set>

#include "sources/duckdb/engine/files/formats/shape.h"
#include "sources/duckdb/engine/files/formats/text_lines.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

void require_distinct_keys(const std::vector<Field>& fields, const std::string& alias) {
    std::set<std::string> keys;
    for (const Field& field : fields)
        if (!keys.insert(in_lower_case(field.name)).second)
            throw Failure{"42701", "file " + named(alias) + " has the key " + named(field.name) + " in two spellings",
                          "The keys of a file must differ by more than case."};
}

SharedShape shape_of(std::vector<Field> fields, const std::string& alias) {
    name_fields(fields, alias);
    require_distinct_keys(fields, alias);
    std::string keys;
    for (size_t index = 0; index < fields.size(); ++index) {
        const std::string arguments = "(json, braid_places, " + std::to_string(index) + ')';
        fields[index].sql = "braid_json_text" + arguments;
        fields[index].as_json = "braid_json_value" + arguments;
        add_to_list(keys, percent_encoded(fields[index].name), ",");
    }
    return std::make_shared<Shape>(Shape{
        .format = Format::json,
        .fields = std::move(fields),
        .reader = "read_json_objects",
        .arguments = ", format = 'auto'",
        .derived = "braid_json_places(json, " + in_quotes(keys) + ") AS braid_places",
    });
}

std::string keys_or_refusal() {
    const Failure failure{"22P04", "a row is not a JSON object", "",
                          "A file must have one object on each line, or one array of objects."};
    return "CASE WHEN starts_with(json, '{') OR CAST(json AS VARCHAR) = 'null' THEN json_keys(json) ELSE error(" +
           in_quotes(as_message(failure)) + ") END";
}

} // namespace

std::optional<StandIn> plain_json(const std::string& alias, const std::string& scratch, const Cancelled& is_cancelled) {
    if (split_file_name(alias).compression == ".zst")
        return std::nullopt;
    TextLines text(alias, "");
    if (text.is_as_expected() && !text.has_utf8_mark())
        return std::nullopt;
    return copy_of(alias, scratch, [&](std::ostream& copy) {
        while (const std::optional<std::string_view> part = text.next_part()) {
            check(is_cancelled);
            copy << *part;
        }
    });
}

// Any line may bring a new key, so all are read.
std::vector<SharedShape> json_shapes(Connection& connection, std::span<const std::string> aliases) {
    std::map<std::string, std::vector<Field>> by_alias;
    for (const auto& row : connection.ask(
             "SELECT filename, key, CASE WHEN bool_or(kind IN ('OBJECT', 'ARRAY')) THEN 'JSON' ELSE 'VARCHAR' END, "
             "CAST(bool_or(kind = 'VARCHAR') AS VARCHAR) FROM (SELECT filename, unnest(keys) AS key, "
             "generate_subscripts(keys, 1) place, unnest(json_type(json, '$.*')) kind FROM (SELECT *, " +
             keys_or_refusal() + " AS keys FROM read_json_objects(" + list_of(aliases) +
             ", format = 'auto', filename = true, hive_partitioning = false))) WHERE key <> '' GROUP BY filename, key "
             "QUALIFY row_number() OVER (PARTITION BY filename) <= " +
             std::to_string(most_columns + 1) + " ORDER BY max(place), key"))
        by_alias[row[0]].push_back({.name = row[1], .type = row[2], .sql = {}, .has_strings = row[3] == "true"});
    std::vector<SharedShape> shapes;
    for (const std::string& alias : aliases)
        shapes.push_back(shape_of(std::move(by_alias[alias]), alias));
    return shapes;
}

} // namespace braid::duckdb::engine::files
