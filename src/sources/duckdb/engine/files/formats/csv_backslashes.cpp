#include "sources/duckdb/engine/files/formats/csv_backslashes.h"

namespace braid::duckdb::engine::files {

std::optional<std::string> without_backslashes(std::string_view line, bool& is_quoted) {
    std::string standard;
    while (!line.empty()) {
        const bool is_escape = is_quoted && line[0] == '\\';
        if (is_escape && line.starts_with(escaped_quote))
            standard += "\"\"";
        else if (is_escape && line.starts_with("\\\\"))
            standard += '\\';
        else if (is_escape || (is_quoted && line.starts_with("\"\"")))
            return std::nullopt;
        else
            standard += line[0];
        if (line[0] == '"')
            is_quoted = !is_quoted;
        line.remove_prefix(is_escape ? 2 : 1);
    }
    return standard;
}

} // namespace braid::duckdb::engine::files
