// The lines of a text file, unpacked from gzip and turned into UTF-8.
#pragma once

#include <iconv.h>
#include <memory>
#include <optional>
#include <string>
#include <zlib.h>

namespace braid::duckdb::engine::files {

inline constexpr size_t longest_row = 2'000'000; // as in DuckDB's reader

inline constexpr const char* encoding_hint =
    "Save the file as UTF-8, or set the option encoding of the table or the server, such as to windows-1252.";

struct Line {
    std::string text;
    std::string_view end = "\n"; // empty at the end of the file
};

// A failure names the file by its alias.
class TextLines {
public:
    // A byte order mark overrules `encoding`, which may be empty.
    TextLines(std::string alias, const std::string& encoding);

    std::optional<Line> next();
    // Instead of next(), where lines may have any length. A part lasts until the next call.
    std::optional<std::string_view> next_part();

    // Whether the file is in UTF-8, and compressed only if its name says so.
    bool is_as_expected() const { return is_as_expected_; }
    bool has_utf8_mark() const { return has_utf8_mark_; }

private:
    bool read_bytes();
    bool decode_more();

    std::string alias_;
    std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
    std::unique_ptr<void, int (*)(iconv_t)> decoder_{nullptr, iconv_close};
    std::string encoding_;
    bool is_as_expected_ = true, has_utf8_mark_ = false;
    std::string bytes_; // not yet decoded
    std::string text_;
    size_t taken_ = 0; // of `text_`
    size_t lines_ = 0;
};

} // namespace braid::duckdb::engine::files
