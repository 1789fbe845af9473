#include "sources/duckdb/engine/files/formats/csv_copy.h"

#include <algorithm>
#include <ostream>
#include <utility>

#include "sources/duckdb/engine/files/formats/csv_backslashes.h"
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

// Takes a file's lines in their order, until one is untidy.
class Tidiness {
public:
    explicit Tidiness(const CsvHead& head) : head_(head) {}

    bool accepts(const Line& line) {
        const auto& [text, end] = line;
        const size_t index = count_++;
        if (index == 0)
            first_end_ = end;
        if (index < head_.skip && text.find('"') != none)
            return false;
        if (index >= head_.skip && quotes_ == Quotes::closed && is_untidy_blank(text, head_))
            return false;
        quotes_ = quotes_after(text, head_.delimiter, quotes_);
        if (quotes_ == Quotes::misplaced || (quotes_ == Quotes::open && index == head_.skip))
            return false;
        return quotes_ == Quotes::open || end.empty() || (end == first_end_ && end != "\r");
    }

    bool may_end() const { return quotes_ == Quotes::closed; }

private:
    const CsvHead& head_;
    Quotes quotes_ = Quotes::closed;
    size_t count_ = 0;
    std::string_view first_end_;
};

enum class Escape { doubled_quote, backslash };

struct BrokenQuote {
    size_t line;
    bool follows_backslash; // there or in an earlier row
};

// Throws a BrokenQuote.
void write_rows(TextLines lines, const CsvHead& head, Escape escape, std::ostream& copy,
                const Cancelled& is_cancelled) {
    Quotes quotes = Quotes::closed;
    bool is_in_header = head.has_header;
    bool has_backslash = false;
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
        has_backslash = has_backslash || line->text.find(escaped_quote) != none;
        bool is_quoted = quotes == Quotes::open;
        const std::optional<std::string> text =
            escape == Escape::backslash ? without_backslashes(line->text, is_quoted) : line->text;
        quotes = text ? quotes_after(*text, head.delimiter, quotes) : Quotes::misplaced;
        if (!text || quotes == Quotes::misplaced)
            break;
        if (is_in_header)
            copy << '\n';
        else
            copy << *text << (quotes == Quotes::open ? line->end : "\n");
        is_in_header = is_in_header && quotes == Quotes::open;
    }
    if (quotes != Quotes::closed)
        throw BrokenQuote{start_of_row, has_backslash};
}

Failure failure_of(const BrokenQuote& quote, const std::string& alias) {
    return {"22P04",
            "a quote in line " + std::to_string(quote.line) + " of file " + named(alias) +
                " is not closed at the end of its value",
            quote.follows_backslash ? R"(A file may write a quote as \" only if it always does, and writes \\ for a )"
                                      "backslash within quotes."
                                    : "",
            "Close the quote, and write a quote within quotes twice. If the line is a title, set the option skip."};
}

} // namespace

bool is_tidy(std::span<const Line> lines, const CsvHead& head) {
    Tidiness tidiness(head);
    return std::ranges::all_of(lines, [&](const Line& line) { return tidiness.accepts(line); });
}

bool is_tidy_throughout(TextLines lines, const CsvHead& head, const Cancelled& is_cancelled) {
    Tidiness tidiness(head);
    while (const std::optional<Line> line = lines.next()) {
        check(is_cancelled);
        if (!tidiness.accepts(*line))
            return false;
    }
    return tidiness.may_end();
}

// A backslash counts as an escape only in a file that cannot be read otherwise.
StandInMaker tidy_copy(const CsvHead& head, const std::string& encoding) {
    return [head, encoding](const std::string& alias, const std::string& scratch, const Cancelled& is_cancelled) {
        BrokenQuote furthest{};
        for (const Escape escape : {Escape::doubled_quote, Escape::backslash}) {
            try {
                return copy_of(alias, scratch, [&](std::ostream& copy) {
                    write_rows(TextLines(alias, encoding), head, escape, copy, is_cancelled);
                });
            } catch (const BrokenQuote& quote) {
                furthest = quote.line > furthest.line ? quote : furthest;
                if (!quote.follows_backslash)
                    break;
            }
        }
        throw failure_of(furthest, alias);
    };
}

} // namespace braid::duckdb::engine::files
