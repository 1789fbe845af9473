#include "sources/duckdb/engine/files/scan.h"

#include <algorithm>

#include "sources/duckdb/engine/files/conversion.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

using protocol::FileColumn;

template <typename Named>
const Named* find_named(const std::vector<Named>& candidates, const std::string& name, Columns columns) {
    const auto first_with = [&](const std::string Named::*member, const std::string& text) -> const Named* {
        const auto found = std::ranges::find(candidates, text, member);
        return found != candidates.end() ? &*found : nullptr;
    };
    const auto is_other_column = [&](const std::string& text) {
        return text != name && std::ranges::find(columns, text, &FileColumn::name) != columns.end();
    };
    const auto is_named_by_other = [&](const Named& candidate) {
        return is_other_column(candidate.name) && first_with(&Named::identifier, candidate.name) == nullptr;
    };
    if (const Named* found = first_with(&Named::identifier, name); found != nullptr && !is_named_by_other(*found))
        return found;
    if (const Named* found = first_with(&Named::name, name))
        return found;
    const Named* similar = first_with(&Named::identifier, identifier_of(name));
    const bool is_taken = similar != nullptr && (is_named_by_other(*similar) || is_other_column(similar->identifier));
    return is_taken ? nullptr : similar;
}

// A table that says that its files have no header may give their columns any names, in their order.
bool is_by_position(const Group& group, const protocol::FileTable& table) {
    const auto is_field = [&](const FileColumn& column) { return find_field(*group.shape, column.name) != nullptr; };
    return group.shape->format == Format::csv && table.layout.header == "false" &&
           std::ranges::none_of(table.columns, is_field);
}

const Field* field_at(const Shape& shape, size_t position) {
    return position < shape.fields.size() ? &shape.fields[position] : nullptr;
}

// Rows of nothing but NULL would hide that the header was misread, or that the file is not the table's.
void require_a_column(const Group& group, const protocol::FileTable& table) {
    const std::vector<Field>& fields = group.shape->fields;
    const auto is_field = [&](const FileColumn& column) { return find_field(*group.shape, column.name) != nullptr; };
    const auto is_key = [&](const FileColumn& column) { return find_key(group, column.name) != nullptr; };
    if (fields.empty() || std::ranges::any_of(table.columns, is_field) || std::ranges::all_of(table.columns, is_key))
        return;
    constexpr size_t longest_name = 100;
    throw Failure{"42703", "file " + named(group.files[0]->entry.path) + " has none of the table's columns",
                  "Its first column is " + named(fields[0].name.substr(0, longest_name)) + '.',
                  group.shape->format == Format::csv ? "Check the options delimiter, skip and header."
                                                     : "Move the file away, or run braid.sync_schema."};
}

// The column sales must not stand for "Sales %" in one file, and for "Sales $" in another that has both.
void require_one_meaning(std::span<const Group* const> groups, const FileColumn& column, Columns columns) {
    std::map<std::string_view, const Group*> meanings;
    for (const Group* group : groups)
        if (const Field* field = find_field(*group->shape, column.name, columns); field && !field->name.empty())
            meanings.emplace(field->name, group);
    if (meanings.size() < 2)
        return;
    for (const Group* group : groups) {
        const Field* field = find_field(*group->shape, column.name, columns);
        for (const Field& other : group->shape->fields)
            if (field != nullptr && other.name != field->name && meanings.contains(other.name))
                throw Failure{"42702", "column " + named(column.name) + " is ambiguous",
                              "It is " + named(other.name) + " in file " +
                                  named(meanings[other.name]->files[0]->entry.path) + ", but " + named(field->name) +
                                  " in file " + named(group->files[0]->entry.path) + ", which has both.",
                              "Set the option column_name of the table's columns to exactly these names."};
    }
}

std::string as_column(const std::string& value, const FileColumn& column) {
    return value + " AS " + in_quotes(column.name, '"');
}

std::string null_column(const FileColumn& column) {
    return as_column("CAST(NULL AS " + column.type + ')', column);
}

std::string select_from(const Group& group, const protocol::FileTable& table) {
    const bool by_position = is_by_position(group, table);
    if (!by_position)
        require_a_column(group, table);
    size_t position = 0;
    std::string outputs;
    std::map<std::string, std::string> key_types;
    for (const FileColumn& column : table.columns) {
        const Group::KeyValues* key = find_key(group, column.name, table.columns);
        const Field* field = by_position && key == nullptr ? field_at(*group.shape, position++) : nullptr;
        if (!column.is_used)
            continue;
        if (!by_position)
            field = find_field(*group.shape, column.name, table.columns);
        if (key != nullptr) {
            check_key(*key, column);
            const std::string key_name = key_column(key - group.keys.data());
            key_types[key_name] = column.type;
            add_to_list(outputs, as_column(key_name, column));
        } else if (field != nullptr) {
            add_to_list(outputs, as_column(converted(*field, column, group, table.layout), column));
        } else {
            add_to_list(outputs, null_column(column));
        }
    }
    std::string types;
    for (const auto& [name, type] : key_types)
        add_to_list(types, name + ": " + in_quotes(type));
    const std::string arguments = ", hive_types_autocast = " + std::string(late_false) +
                                  (types.empty() ? ", hive_partitioning = false" : ", hive_types = {" + types + '}');
    return "SELECT " + (outputs.empty() ? "1" : outputs) + " FROM " +
           rows_of(group, arguments, outputs.find(file_column) != std::string::npos);
}

// Balanced, as DuckDB limits the depth of a statement.
std::string union_of(std::span<const Group* const> groups, const protocol::FileTable& table) {
    if (groups.size() == 1)
        return '(' + select_from(*groups[0], table) + ')';
    const size_t half = groups.size() / 2;
    return '(' + union_of(groups.first(half), table) + " UNION ALL " + union_of(groups.subspan(half), table) + ')';
}

} // namespace

std::string scan_sql(std::span<const Group* const> groups, const protocol::FileTable& table) {
    require_distinct_names(table);
    for (const FileColumn& column : table.columns)
        if (column.is_used && groups.size() > 1)
            require_one_meaning(groups, column, table.columns);
    if (!groups.empty())
        return union_of(groups, table);
    std::string outputs;
    for (const FileColumn& column : table.columns)
        if (column.is_used)
            add_to_list(outputs, null_column(column));
    return "(SELECT " + (outputs.empty() ? "1" : outputs) + " WHERE false)";
}

std::string rows_of(const Group& group, std::string more_arguments, bool has_file_column) {
    const Shape& shape = *group.shape;
    if (has_file_column || shape.condition.find(file_column) != std::string::npos)
        more_arguments += ", filename = " + in_quotes(file_column);
    const std::string rows = shape.reader + '(' + group.aliases + shape.arguments + more_arguments + ')';
    return (shape.derived.empty() ? rows : "(SELECT *, " + shape.derived + " FROM " + rows + ')') +
           (shape.condition.empty() ? "" : " WHERE " + shape.condition);
}

const Field* find_field(const Shape& shape, const std::string& name, Columns columns) {
    return find_named(shape.fields, name, columns);
}

const Group::KeyValues* find_key(const Group& group, const std::string& name, Columns columns) {
    return group.keys.empty() ? nullptr : find_named(group.keys, name, columns);
}

void require_distinct_names(const protocol::FileTable& table) {
    std::map<std::string, const FileColumn*> by_name;
    for (const FileColumn& column : table.columns) {
        const FileColumn& first = *by_name.try_emplace(in_lower_case(column.name), &column).first->second;
        if (first.name != column.name || first.declared != column.declared)
            throw Failure{"42701", "table " + named(table.name) + " has two columns named " + named(column.name),
                          "The names of a file's columns must differ by more than case.",
                          "Rename or drop one of them."};
    }
}

} // namespace braid::duckdb::engine::files
