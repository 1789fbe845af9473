#include "sources/duckdb/engine/files/formats/shape.h"

#include <algorithm>
#include <set>

#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {

void name_fields(std::vector<Field>& fields, const std::string& alias) {
    if (fields.size() > most_columns)
        throw Failure{"54011", "file " + named(alias) + " has too many columns",
                      "A file may have " + std::to_string(most_columns) + " columns."};
    std::vector<Field*> by_name;
    for (Field& field : fields) {
        by_name.push_back(&field);
        field.identifier = identifier_of(field.name);
        if (field.identifier.empty())
            field.identifier = "column_" + std::to_string(by_name.size());
    }
    // "Sales $" and "Sales %" get the same identifiers in whatever order a file has them.
    std::ranges::stable_sort(by_name, {}, [](const Field* field) {
        return std::pair(field->name != field->identifier, std::string_view(field->name));
    });
    std::set<std::string> taken;
    for (Field* field : by_name) {
        const std::string stem = field->identifier;
        for (int number = 2; !taken.insert(field->identifier).second; ++number)
            field->identifier = stem + '_' + std::to_string(number);
    }
}

std::string list_of(std::span<const std::string> aliases) {
    std::string list;
    for (const std::string& alias : aliases)
        add_to_list(list, in_quotes(alias));
    return '[' + list + ']';
}

} // namespace braid::duckdb::engine::files
