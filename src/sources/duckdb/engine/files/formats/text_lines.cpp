#include "sources/duckdb/engine/files/formats/text_lines.h"

#include <algorithm>
#include <utility>

#include "sources/duckdb/engine/files/names.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/protocol.h"

namespace braid::duckdb::engine::files {
namespace {

using protocol::Failure;

constexpr std::string_view utf8 = "utf-8", utf8_mark = "\xef\xbb\xbf";
constexpr std::string_view zip_mark = "PK\3\4", old_workbook_mark = "\xd0\xcf\x11\xe0";
constexpr std::string_view utf32_mark("\xff\xfe\0\0", 4);
constexpr unsigned bytes_at_once = 8192;

// As iconv knows it. What is called Latin-1 mostly comes from Windows, which puts letters where that has none.
std::string encoding_named(const std::string& option) {
    std::string name = in_lower_case(option);
    if (name.empty() || name == "utf8")
        return std::string(utf8);
    if (name == "latin-1")
        return "windows-1252";
    const bool is_as_in_postgresql = name.starts_with("win") && !name.starts_with("windows");
    return is_as_in_postgresql ? "cp" + name.substr(sizeof "win" - 1) : name;
}

std::string encoding_of(std::string_view start, const std::string& option) {
    if (start.starts_with(utf8_mark))
        return std::string(utf8);
    if (start.starts_with(utf32_mark))
        return "utf-32";
    return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ? "utf-16" : encoding_named(option);
}

bool is_line_end(char character) {
    return character == '\n' || character == '\r';
}

} // namespace

TextLines::TextLines(std::string alias, const std::string& encoding)
    : alias_(std::move(alias)), file_(gzopen(alias_.c_str(), "rbe"), gzclose) {
    if (file_ == nullptr)
        throw Failure{"58030", "could not open file " + named(alias_) + ": " + strerror(errno)};
    read_bytes();
    if (bytes_.starts_with(zip_mark) || bytes_.starts_with(old_workbook_mark))
        throw Failure{"22P04", "file " + named(alias_) + " is a workbook or a zip archive, despite its name", "",
                      "Save it as CSV, or unpack it."};
    encoding_ = encoding_of(bytes_, encoding);
    has_utf8_mark_ = bytes_.starts_with(utf8_mark);
    bytes_.erase(0, has_utf8_mark_ ? utf8_mark.size() : 0);
    is_as_expected_ = encoding_ == utf8 && (gzdirect(file_.get()) != 0) == split_file_name(alias_).compression.empty();
    // After a slash, iconv takes orders such as to leave out what it cannot read.
    iconv_t decoder = iconv_open("utf-8", encoding_.find('/') == std::string::npos ? encoding_.c_str() : "?unknown");
    if (reinterpret_cast<intptr_t>(decoder) == -1)
        throw Failure{"22023", "cannot read file " + named(alias_) + " in the unknown encoding " + named(encoding), "",
                      "Set the option encoding to a name such as utf-8, utf-16 or windows-1252."};
    decoder_.reset(decoder);
}

std::optional<Line> TextLines::next() {
    size_t length = 0;
    do { // until the character after the line's end is known too
        const std::string_view rest = std::string_view(text_).substr(taken_);
        length = std::find_if(rest.begin() + length, rest.end(), is_line_end) - rest.begin();
        if (length > longest_row)
            throw Failure{"54000", "line " + std::to_string(lines_ + 1) + " of file " + named(alias_) + " is too long",
                          "", "A row may have 2,000,000 bytes."};
    } while ((taken_ + length == text_.size() || text_.substr(taken_ + length, 2) == "\r") && decode_more());
    const std::string_view rest = std::string_view(text_).substr(taken_);
    if (rest.empty())
        return std::nullopt;
    Line line{std::string(rest.substr(0, length)), ""};
    for (const std::string_view end : {"\n", "\r", "\r\n"})
        if (rest.substr(length).starts_with(end))
            line.end = end;
    taken_ += length + line.end.size();
    ++lines_;
    return line;
}

std::optional<std::string_view> TextLines::next_part() {
    if (!decode_more())
        return std::nullopt;
    taken_ = text_.size();
    lines_ += std::ranges::count(text_, '\n');
    return text_;
}

// False at the end of the file.
bool TextLines::read_bytes() {
    char bytes[bytes_at_once];
    const int count = gzread(file_.get(), bytes, sizeof bytes);
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (error != Z_OK)
        throw Failure{"58030", "file " + named(alias_) + " is cut short or damaged"};
    bytes_.append(bytes, count);
    return count > 0;
}

// Stops before bytes that are no character, and fails only when nothing comes before them. So it knows their line.
bool TextLines::decode_more() {
    constexpr size_t most_growth = 4;
    if (bytes_.size() < bytes_at_once && !read_bytes() && bytes_.empty())
        return false;
    text_.erase(0, std::exchange(taken_, 0));
    char* input = bytes_.data();
    size_t input_left = bytes_.size();
    size_t room = most_growth * input_left;
    text_.resize(text_.size() + room);
    char* output = text_.data() + text_.size() - room;
    iconv(decoder_.get(), &input, &input_left, &output, &room);
    text_.resize(text_.size() - room);
    const bool lacks_its_mark = lines_ == 0 && text_.find('\0') == 1; // of UTF-16
    if (input_left == bytes_.size() || lacks_its_mark)
        throw Failure{"22021",
                      "line " + std::to_string(lines_ + 1) + " of file " + named(alias_) + " is not in " + encoding_,
                      "", encoding_hint};
    bytes_.erase(0, bytes_.size() - input_left);
    return true;
}

} // namespace braid::duckdb::engine::files
