#include "sources/duckdb/engine/files/formats/csv_copy.h"

#include <fstream>
#include <unistd.h>
#include <utility>

#include "sources/duckdb/engine/errors.h"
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

// Old programs end a file with Control-Z.
bool is_blank(std::string_view line) {
    return trimmed(line).empty() || line == "\x1a";
}

class Copy : public ByteSource {
public:
    Copy(std::string original, std::string path) : original_(std::move(original)), path_(std::move(path)) {}
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy() override { unlink(path_.c_str()); }

    // The copy serves only for as long as the original may be read.
    bool read(uint64_t offset, std::span<char> bytes) noexcept override {
        char first = 0;
        return read_part(original_, 0, {&first, 1}) && read_part(path_, offset, bytes);
    }

private:
    std::string original_, path_;
};

void write_rows(const std::string& alias, TextLines& lines, const CsvHead& head, std::ostream& copy,
                const Cancelled& is_cancelled) {
    Quotes quotes = Quotes::closed;
    bool is_in_header = head.has_header;
    size_t number = 0, start_of_row = 0;
    if (head.skip == 0 && !head.has_header)
        copy << '\n';
    while (const std::optional<Line> line = lines.next()) {
        check(is_cancelled);
        if (++number <= head.skip || (quotes == Quotes::closed && is_blank(line->text))) {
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
        if (quotes == Quotes::closed && !text.empty() && is_blank(text))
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
        auto bytes = std::make_shared<Copy>(alias, scratch);
        TextLines lines(alias, encoding);
        std::ofstream copy(scratch);
        write_rows(alias, lines, head, copy, is_cancelled);
        if (!copy.flush())
            throw failure_from("IO Error: could not copy file " + named(alias) + ": " + strerror(errno));
        const auto size = static_cast<uint64_t>(copy.tellp());
        return StandIn{std::move(bytes), size, size};
    };
}

} // namespace braid::duckdb::engine::files
