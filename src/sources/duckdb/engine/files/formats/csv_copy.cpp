#include "sources/duckdb/engine/files/formats/csv_copy.h"

#include <ostream>
#include <utility>

#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

constexpr size_t none = std::string_view::npos;

enum class Quotes { closed, open, misplaced };

// As in DuckDB, a space may come before a value's quote, and a quote within a value that has none is a character.
Quotes quotes_after(std::string_view line, char delimiter, Quotes before) {
    bool is_quoted = before == Quotes::open;
    if (line.find('"') == none)
        return before;
    while (true) {
        if (!is_quoted && (line.starts_with('"') || (line.starts_with(" \"") && delimiter != ' '))) {
            line.remove_prefix(line.find('"') + 1);
            is_quoted = true;
        }
        const size_t end = line.find(is_quoted ? '"' : delimiter);
        if (end == none)
            return is_quoted ? Quotes::open : Quotes::closed;
        line.remove_prefix(end + 1);
        if (is_quoted && line.starts_with('"')) {
            line.remove_prefix(1);
        } else if (std::exchange(is_quoted, false)) {
            const size_t next = delimiter == ' ' ? 0 : line.find_first_not_of(' ');
            if (next < line.size() && line[next] != delimiter)
                return Quotes::misplaced;
        }
    }
}

bool has_only(std::string_view line, char delimiter) {
    return line.find_first_not_of(delimiter) == none;
}

// Old programs end a file with Control-Z.
bool is_blank(std::string_view line, char delimiter) {
    return trimmed(line).empty() || has_only(line, delimiter) || line == "\x1a";
}

// DuckDB takes an empty line, and one that has a delimiter between all columns.
bool is_untidy_blank(std::string_view line, const CsvHead& head) {
    const bool is_empty_row = has_only(line, head.delimiter) && line.size() + 1 >= head.names.size();
    return !line.empty() && !is_empty_row && is_blank(line, head.delimiter);
}

void write_rows(const std::string& alias, TextLines& lines, const CsvHead& head, std::ostream& copy,
                const Cancelled& is_cancelled) {
    Quotes quotes = Quotes::closed;
    bool is_in_header = head.has_header;
    size_t number = 0, start_of_row = 0;
    if (head.skip == 0 && !head.has_header)
        copy << '\n';
    while (const std::optional<Line> line = lines.next()) {
        check(is_cancelled);
        if (++number <= head.skip || (quotes == Quotes::closed && is_blank(line->text, head.delimiter))) {
            copy << '\n';
            continue;
        }
        start_of_row = quotes == Quotes::closed ? number : start_of_row;
        quotes = quotes_after(line->text, head.delimiter, quotes);
        if (quotes == Quotes::misplaced)
            break;
        if (is_in_header)
            copy << '\n';
        else
            copy << line->text << (quotes == Quotes::open ? line->end : "\n");
        is_in_header = is_in_header && quotes == Quotes::open;
    }
    if (quotes != Quotes::closed)
        throw Failure{"22P04",
                      "a quote in line " + std::to_string(start_of_row) + " of file " + named(alias) +
                          " is not closed at the end of its value",
                      "",
                      "Close it, and write a quote within quotes twice. If the line is a title, set the option skip."};
}

} // namespace

bool is_tidy(std::span<const Line> lines, const CsvHead& head) {
    Quotes quotes = Quotes::closed;
    for (size_t index = 0; index < lines.size(); ++index) {
        const auto& [text, end] = lines[index];
        if (index < head.skip && text.find('"') != none)
            return false;
        if (index >= head.skip && quotes == Quotes::closed && is_untidy_blank(text, head))
            return false;
        quotes = quotes_after(text, head.delimiter, quotes);
        if (quotes == Quotes::misplaced || (quotes == Quotes::open && index == head.skip))
            return false;
        if (quotes == Quotes::closed && !end.empty() && (end != lines[0].end || end == "\r"))
            return false;
    }
    return true;
}

StandInMaker tidy_copy(const CsvHead& head, const std::string& encoding) {
    return [head, encoding](const std::string& alias, const std::string& scratch, const Cancelled& is_cancelled) {
        TextLines lines(alias, encoding);
        return copy_of(alias, scratch, [&](std::ostream& copy) { write_rows(alias, lines, head, copy, is_cancelled); });
    };
}

} // namespace braid::duckdb::engine::files
