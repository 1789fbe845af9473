#include "sources/duckdb/engine/files/formats/nested_values.h"

#include "sources/duckdb/engine/connection.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

// At each separator that is outside quotes and parentheses.
std::vector<std::string_view> outer_parts(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    bool is_quoted = false;
    int depth = 0;
    size_t start = 0;
    for (size_t index = 0; index < text.size(); ++index) {
        is_quoted = is_quoted != (text[index] == '"');
        if (is_quoted)
            continue;
        depth += text[index] == '(' ? 1 : text[index] == ')' ? -1 : 0;
        if (depth == 0 && text[index] == separator) {
            parts.push_back(trimmed(text.substr(start, index - start)));
            start = index + 1;
        }
    }
    parts.push_back(trimmed(text.substr(start)));
    return parts;
}

// Of STRUCT(a T, b U) or MAP(K, V).
std::vector<std::string_view> members_of(std::string_view type) {
    type.remove_prefix(type.find('(') + 1);
    type.remove_suffix(1);
    return outer_parts(type, ',');
}

std::string changed_structure(std::string_view type, const std::string& value, const LeafChange& change) {
    const std::string owner = '(' + value + ").";
    std::string members;
    for (const std::string_view member : members_of(type)) {
        const std::string_view written = outer_parts(member, ' ')[0];
        const std::string name = written.starts_with('"') ? std::string(written) : in_quotes(written, '"');
        const std::string_view member_type = trimmed(member.substr(written.size()));
        add_to_list(members, name + " := ");
        members += with_changed_leaves(member_type, owner + name, change);
    }
    return "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(" + members + ") END";
}

std::string changed_map(std::string_view type, const std::string& value, const LeafChange& change) {
    const std::vector<std::string_view> members = members_of(type);
    const std::string entries =
        "STRUCT(key " + std::string(members.at(0)) + ", value " + std::string(members.at(1)) + ")[]";
    return "map_from_entries(" + with_changed_leaves(entries, "map_entries(" + value + ')', change) + ')';
}

} // namespace

std::string with_changed_leaves(std::string_view type, const std::string& value, const LeafChange& change) {
    constexpr std::string_view list_mark = "[]";
    if (type.ends_with(list_mark)) {
        type.remove_suffix(list_mark.size());
        const std::string element = "element_" + std::to_string(type.size()); // no list within has the same
        return "list_transform(" + value + ", lambda " + element + ": " + with_changed_leaves(type, element, change) +
               ')';
    }
    if (type.starts_with("STRUCT("))
        return changed_structure(type, value, change);
    return type.starts_with("MAP(") ? changed_map(type, value, change) : change(type, value);
}

} // namespace braid::duckdb::engine::files
