#include "sources/duckdb/engine/files/formats/csv_head.h"

#include <algorithm>
#include <map>

#include "sources/duckdb/engine/files/names.h"
#include "sources/duckdb/engine/files/text_values.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

// Of two that fit equally well the earlier wins, as commas are the likeliest to stand inside values.
constexpr std::string_view delimiters = "\t;|,";

struct Row {
    size_t filled() const {
        return std::ranges::count_if(cells, [](const std::string& cell) { return !trimmed(cell).empty(); });
    }

    size_t line;
    bool follows_empty_row;
    std::vector<std::string> cells = {""};
};

using Rows = std::vector<Row>;

bool is_remark(std::string_view line) {
    return trimmed(line).empty() || line.starts_with("sep=") || line.starts_with("```");
}

// Only roughly, as no row that a query returns comes from here.
Rows rows_in(const std::vector<std::string>& lines, size_t first, char delimiter) {
    Rows rows;
    bool is_quoted = false;
    bool may_be_quoted = true;
    for (size_t line = first; line < lines.size(); ++line) {
        if (!is_quoted && is_remark(lines[line]))
            continue;
        if (is_quoted) {
            rows.back().cells.back() += ' ';
        } else {
            rows.push_back({line, !rows.empty() && (trimmed(lines[line - 1]).empty() || rows.back().filled() == 0)});
            may_be_quoted = true;
        }
        for (const char character : lines[line]) {
            if (character == '"' && (is_quoted || may_be_quoted)) {
                is_quoted = !is_quoted;
                may_be_quoted = true;
            } else if (character == delimiter && !is_quoted) {
                rows.back().cells.emplace_back();
                may_be_quoted = true;
            } else {
                rows.back().cells.back() += character;
                may_be_quoted = may_be_quoted && character == ' ';
            }
        }
    }
    return rows;
}

struct Width {
    size_t cells = 1;
    size_t rows = 0;
};

// The commonest above one.
Width usual_width(const Rows& rows) {
    std::map<size_t, size_t> counts;
    for (const Row& row : rows)
        ++counts[row.cells.size()];
    Width usual;
    for (const auto& [cells, count] : counts)
        if (cells > 1 && count >= usual.rows)
            usual = {cells, count};
    return usual;
}

// Excel heeds a first line such as sep=;
std::optional<char> stated_delimiter(std::string_view line) {
    constexpr std::string_view start = "sep=", marks = "\t;|,:~^";
    const bool is_stated = line.starts_with(start) && line.find_first_of(marks) == start.size();
    return is_stated ? std::optional(line[start.size()]) : std::nullopt;
}

char likeliest_delimiter(const std::vector<std::string>& lines, size_t first) {
    if (const std::optional<char> stated = lines.empty() ? std::nullopt : stated_delimiter(lines[0]))
        return *stated;
    char best = no_delimiter;
    size_t best_rows = 0;
    for (const char delimiter : delimiters) {
        const Rows rows = rows_in(lines, first, delimiter);
        const Width width = usual_width(rows);
        const auto start = std::ranges::find_if(rows, [](const Row& row) { return row.cells.size() > 1; });
        const auto rest = static_cast<size_t>(rows.end() - start);
        const bool is_table = start == rows.begin() || (width.rows > 1 && 2 * width.rows > rest);
        if (is_table && width.rows > best_rows) {
            best = delimiter;
            best_rows = width.rows;
        }
    }
    return best;
}

bool is_value(std::string_view cell) {
    return read_number(cell, ".") || read_number(cell, ",") || read_moment(cell, "%d.%m.%Y");
}

// A year may well head a column.
bool is_year(std::string_view cell) {
    cell = trimmed(cell);
    return cell.size() == sizeof "2026" - 1 && (cell.starts_with("19") || cell.starts_with("20"));
}

bool looks_like_data(Rows::const_iterator row, Rows::const_iterator end) {
    bool has_value = false;
    for (size_t column = 0; column < row->cells.size(); ++column) {
        const std::string& cell = row->cells[column];
        const auto has_value_there = [&](const Row& below) {
            return column < below.cells.size() && is_value(below.cells[column]);
        };
        if (!trimmed(cell).empty() && !is_value(cell) && std::any_of(row + 1, end, has_value_there))
            return false;
        has_value = has_value || (is_value(cell) && !is_year(cell));
    }
    return has_value;
}

// As pandas writes it, with no name for the rows' labels. A title would begin in the first cell.
bool is_header_without_corner(const Row& row, size_t width) {
    return row.cells.size() == width && width > 1 && trimmed(row.cells[0]).empty() && row.filled() == width - 1;
}

bool may_be_name(std::string_view cell) {
    constexpr std::string_view missing[] = {"", "n_a", "na", "nan", "none", "null", "unknown"};
    return cell != "\\N" && std::ranges::find(missing, identifier_of(cell)) == std::end(missing);
}

// Whether a row has no numbers or dates, and names a column that has them only below it, and nothing else there.
bool heads_values(const Rows& rows, Rows::const_iterator row) {
    if (std::ranges::any_of(row->cells, is_value))
        return false;
    for (size_t column = 0; column < row->cells.size(); ++column) {
        const auto cell_of = [&](const Row& other) {
            return column < other.cells.size() ? trimmed(other.cells[column]) : "";
        };
        const auto has_value = [&](const Row& other) { return is_value(cell_of(other)); };
        const auto has_word = [&](const Row& other) { return !cell_of(other).empty() && !has_value(other); };
        if (may_be_name(cell_of(*row)) && std::none_of(rows.begin(), row, has_value) &&
            std::any_of(row + 1, rows.end(), has_value) && std::none_of(row + 1, rows.end(), has_word))
            return true;
    }
    return false;
}

// Lines such as "Account:;123" may be as wide as a narrow table. Its header is fuller, or an empty row sets it apart.
Rows::const_iterator header_below(const Rows& rows, Rows::const_iterator first) {
    constexpr ptrdiff_t longest_title = 3;
    size_t most_filled = first->filled();
    for (auto row = first + 1; row + 1 < rows.end(); ++row) {
        const bool is_fuller = row->filled() > most_filled && !is_header_without_corner(*first, row->cells.size());
        const bool is_set_apart = row->filled() == most_filled && row - first <= longest_title &&
                                  row->follows_empty_row && !row[1].follows_empty_row;
        if ((is_fuller || is_set_apart) && heads_values(rows, row))
            return row;
        most_filled = std::max(most_filled, row->filled());
    }
    return first;
}

// A title has fewer cells than the table, or leaves most of them empty.
Rows::const_iterator first_of_table(const Rows& rows) {
    const size_t width = usual_width(rows).cells;
    const size_t most_filled = std::ranges::max_element(rows, {}, &Row::filled)->filled();
    const auto found = std::ranges::find_if(rows, [&](const Row& row) {
        const bool is_full = row.cells.size() >= std::min(width, most_filled) && 2 * row.filled() > most_filled;
        return is_full || is_header_without_corner(row, width);
    });
    return header_below(rows, found != rows.end() ? found : rows.begin());
}

void take_columns(CsvHead& head, Rows::const_iterator first, Rows::const_iterator end) {
    const std::vector<std::string>& cells = first->cells;
    for (size_t column = 0; column < cells.size(); ++column) {
        head.names.emplace_back(head.has_header ? trimmed(cells[column]) : "");
        const auto is_filled = [&](const Row& row) {
            return column < row.cells.size() && !trimmed(row.cells[column]).empty();
        };
        if (std::any_of(first, end, is_filled))
            head.used_columns = column + 1;
    }
    head.has_spaces =
        head.has_header && cells.size() > 1 &&
        std::all_of(cells.begin() + 1, cells.end(), [](const auto& cell) { return cell.starts_with(' '); });
}

} // namespace

CsvHead guess_head(const std::vector<std::string>& lines, const protocol::Layout& given) {
    CsvHead head{.skip = given.skip.empty() ? 0 : std::stoul(given.skip)};
    if (given.delimiter.empty())
        head.delimiter = given.format == "tsv" ? '\t' : likeliest_delimiter(lines, head.skip);
    else
        head.delimiter = given.delimiter == "\\t" ? '\t' : given.delimiter[0];
    const Rows rows = rows_in(lines, head.skip, head.delimiter);
    if (rows.empty())
        return head;
    auto first = given.skip.empty() && given.header != "false" ? first_of_table(rows) : rows.begin();
    // A title is followed by a header. Without one, what looked like the title is the header.
    if (first != rows.begin() && looks_like_data(first, rows.end())) {
        do
            --first;
        while (first != rows.begin() && first->cells.size() > 1 && looks_like_data(first, rows.end()));
        if (first->cells.size() == 1 && given.delimiter.empty()) {
            protocol::Layout one_column = given;
            one_column.delimiter = no_delimiter;
            return guess_head(lines, one_column);
        }
    }
    head.skip = first->line;
    head.has_header = given.header.empty() ? !looks_like_data(first, rows.end()) : given.header == "true";
    take_columns(head, first, rows.end());
    return head;
}

} // namespace braid::duckdb::engine::files
