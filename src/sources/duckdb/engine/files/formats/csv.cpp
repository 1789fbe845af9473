// Every field is read as text, and converted afterwards: DuckDB's own conversion would round.

#include <algorithm>
#include <map>

#include "sources/duckdb/engine/files/formats/csv_backslashes.h"
#include "sources/duckdb/engine/files/formats/csv_copy.h"
#include "sources/duckdb/engine/files/formats/shape.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

using protocol::Layout;

// The layout is guessed from the first lines. More of them tell whether the file is tidy.
constexpr size_t head_lines = 100, checked_lines = 5000, checked_bytes = size_t{1} << 20;

std::string cell(size_t index) {
    return 'c' + std::to_string(index);
}

std::string column_list(size_t count) {
    std::string columns;
    for (size_t index = 0; index < count; ++index)
        add_to_list(columns, cell(index) + ": 'VARCHAR'");
    return ", columns = {" + columns + '}';
}

std::string refusal_of_values() {
    const Failure failure{"54011", "file \"\x01\" has too many columns",
                          "A file may have " + std::to_string(most_columns) + " columns."};
    return "error(replace(" + in_quotes(as_message(failure)) + ", chr(1), " + std::string(file_column) + "))";
}

// Good enough for a guess, which must not take a delimiter after \" for the end of a value.
std::string roughly_standard(const Line& line) {
    bool is_quoted = false;
    const std::optional<std::string> text =
        line.text.find(escaped_quote) != std::string::npos ? without_backslashes(line.text, is_quoted) : std::nullopt;
    return text && !is_quoted ? *text : line.text;
}

class Inspection {
public:
    Inspection(Connection& connection, const std::string& alias, const Layout& given) : alias_(alias), given_(given) {
        const size_t count = head_lines + (given.skip.empty() ? 0 : std::stoul(given.skip));
        if (split_file_name(alias).compression == ".zst") {
            ask_for_lines(connection, count);
        } else {
            text_.emplace(alias, given.encoding);
            read_lines(count);
        }
    }

    std::string first_line() const { return lines_.empty() ? "" : lines_[0].text; }

    // Whether the first line says all that `head` does.
    bool is_header(const CsvHead& head) const {
        const bool is_whole_row = std::ranges::count(first_line(), '"') % 2 == 0;
        return head.skip == 0 && head.has_header && head.names.size() > 1 && is_whole_row;
    }

    CsvHead head() {
        std::vector<std::string> texts(lines_.size());
        std::ranges::transform(lines_, texts.begin(), roughly_standard);
        read_lines(checked_lines, checked_bytes);
        return guess_head(texts, given_);
    }

    bool needs_copy(const CsvHead& head, Look look, const Cancelled& is_cancelled) const {
        const bool would_pass_for_value = head.names.size() == 1; // a late line of spaces, so DuckDB would not fail
        if (text_ && text_->is_as_expected() && (look == Look::throughout || would_pass_for_value))
            return !is_tidy_throughout(TextLines(alias_, given_.encoding), head, is_cancelled);
        if (text_)
            return !text_->is_as_expected() || !is_tidy(lines_, head);
        if (!is_tidy(lines_, head))
            throw Failure{
                "0A000", "cannot read file " + named(alias_) + " while it is compressed with zstd",
                "It has a line of spaces, a misplaced quote, a quote in its title or a line break in its header.",
                "Unpack it, or compress it with gzip."};
        return false;
    }

    Shape shape(const CsvHead& head, bool is_copied) const {
        Shape shape{.format = Format::csv, .reader = "read_csv"};
        shape.arguments = common_arguments() + ", delim = " + in_quotes({&head.delimiter, 1}) +
                          R"(, quote = '"', escape = '"')" + column_list(std::max<size_t>(head.names.size(), 1));
        if (is_copied) {
            shape.stand_in = tidy_copy(head, given_.encoding);
            shape.arguments += ", header = false";
        } else {
            shape.arguments +=
                ", skip = " + std::to_string(head.skip) + ", header = " + (head.has_header ? "true" : "false");
        }
        add_fields(shape, head);
        note_findings(shape, head);
        return shape;
    }

private:
    void read_lines(size_t count, size_t most_bytes = SIZE_MAX) {
        for (size_t bytes = 0; text_ && lines_.size() < count && bytes < most_bytes;) {
            std::optional<Line> line = text_->next();
            if (!line)
                break;
            bytes += line->text.size();
            lines_.push_back(std::move(*line));
        }
    }

    // Only DuckDB can unpack zstd.
    void ask_for_lines(Connection& connection, size_t count) {
        for (auto& row : connection.ask("FROM read_csv(" + in_quotes(alias_) + common_arguments() + column_list(1) +
                                        ", header = false, delim = chr(1), quote = '', escape = '', parallel = false, "
                                        "strict_mode = false, hive_partitioning = false) LIMIT " +
                                        std::to_string(count)))
            lines_.push_back({std::move(row[0])});
    }

    std::string common_arguments() const {
        const bool is_utf8 = text_ || given_.encoding.empty();
        return ", auto_detect = false" + (is_utf8 ? "" : ", encoding = " + in_quotes(given_.encoding));
    }

    // A spreadsheet writes its empty rows, and the empty columns to their right, as bare delimiters.
    void add_fields(Shape& shape, const CsvHead& head) const {
        std::string values, surplus;
        for (size_t index = 0; index < head.names.size(); ++index) {
            const std::string value = head.has_spaces ? "nullif(ltrim(" + cell(index) + ", ' '), '')" : cell(index);
            const bool is_spare = index >= head.used_columns;
            const bool is_surplus = is_spare && index >= most_columns;
            add_to_list(is_surplus ? surplus : values, value);
            if (!is_surplus)
                shape.fields.push_back(
                    {.name = head.names[index], .type = "VARCHAR", .sql = value, .is_spare = is_spare});
        }
        name_fields(shape.fields, alias_);
        shape.condition = values.empty() ? "false" : "coalesce(" + values + ") IS NOT NULL";
        if (!surplus.empty())
            shape.condition = "CASE WHEN concat(" + surplus + ") = '' THEN " + shape.condition + " ELSE " +
                              refusal_of_values() + " END";
    }

    static void note_findings(Shape& shape, const CsvHead& head) {
        if (head.delimiter != ',' && head.delimiter != no_delimiter)
            shape.found.delimiter = head.delimiter == '\t' ? "\\t" : std::string(1, head.delimiter);
        if (head.skip > 0)
            shape.found.skip = std::to_string(head.skip);
        if (!head.has_header)
            shape.found.header = "false";
    }

    const std::string& alias_;
    const Layout& given_;
    std::optional<TextLines> text_;
    std::vector<Line> lines_;
};

} // namespace

// A file that begins with the same header as an earlier one is laid out like it.
std::vector<SharedShape> csv_shapes(Connection& connection, std::span<const std::string> aliases, const Layout& given,
                                    Look look, const Cancelled& is_cancelled) {
    std::map<std::string, CsvHead> by_first_line;
    std::vector<SharedShape> shapes;
    for (const std::string& alias : aliases) {
        check(is_cancelled);
        Inspection inspection(connection, alias, given);
        const auto known = by_first_line.find(inspection.first_line());
        const CsvHead head = known != by_first_line.end() ? known->second : inspection.head();
        if (inspection.is_header(head))
            by_first_line.try_emplace(inspection.first_line(), head);
        Shape shape = inspection.shape(head, inspection.needs_copy(head, look, is_cancelled));
        const bool is_as_before = !shapes.empty() && !shape.stand_in && shape == *shapes.back();
        shapes.push_back(is_as_before ? shapes.back() : std::make_shared<Shape>(std::move(shape)));
    }
    return shapes;
}

void reword_csv_failure(Failure& failure) {
    const std::string text = failure.message + failure.detail;
    const auto says = [&](std::string_view words) { return text.find(words) != std::string::npos; };
    if (!says("CSV") || !failure.hint.empty())
        return;
    // What follows is advice on DuckDB's own options.
    constexpr size_t longest_detail = 1000;
    failure.detail.resize(std::min({failure.detail.find("Possible "), failure.detail.size(), longest_detail}));
    failure.detail.resize(failure.detail.find_last_not_of('\n') + 1);
    failure.sqlstate = "22P04";
    if (says("unterminated quote")) {
        failure.hint = "Close the quote, and write a quote within quotes twice.";
    } else if (says("Expected Number of Columns")) {
        failure.hint = "Give each row as many values as the header, or check the options delimiter, skip and header.";
    } else if (says("encod")) {
        failure.sqlstate = "22021";
        failure.hint = encoding_hint;
    } else if (says("Maximum line size")) {
        failure.sqlstate = "54000";
        failure.hint = "A row may have 2,000,000 bytes. Look for a quote that is not closed.";
    } else if (says("invalid state")) {
        failure.hint = "Check that all lines end in the same way, and that each quote is closed.";
    } else {
        failure.hint = "Correct the file, or check the options delimiter, skip and header.";
    }
}

} // namespace braid::duckdb::engine::files
