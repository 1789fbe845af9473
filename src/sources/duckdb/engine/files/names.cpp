#include "sources/duckdb/engine/files/names.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <clocale>
#include <cwchar>
#include <cwctype>

#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

constexpr std::string_view null_key = "__HIVE_DEFAULT_PARTITION__";
constexpr size_t none = std::string_view::npos;

constexpr std::pair<std::string_view, Format> formats[] = {
    {"parquet", Format::parquet}, {"parq", Format::parquet}, {"pq", Format::parquet},
    {"csv", Format::csv},         {"tsv", Format::csv},      {"tab", Format::csv},
    {"jsonl", Format::json},      {"ndjson", Format::json},  {"json", Format::json},
};

constexpr std::pair<std::string_view, std::string_view> compressions[] = {
    {"gz", ".gz"}, {"gzip", ".gz"}, {"zst", ".zst"}, {"zstd", ".zst"},      {"bz2", ".bz2"},
    {"xz", ".xz"}, {"lz4", ".lz4"}, {"lzo", ".lzo"}, {"snappy", ".snappy"}, {"deflate", ".deflate"},
    {"br", ".br"}, {"zip", ".zip"}, {"7z", ".7z"},
};

constexpr std::string_view unfinished_endings[] = {".crc",        ".tmp",        ".temp",      ".part",    ".partial",
                                                   ".crdownload", ".inprogress", "._copying_", "$folder$", "~"};

// Makes this thread's character functions work on UTF-8.
class InUnicode {
public:
    InUnicode() = default;
    InUnicode(const InUnicode&) = delete;
    InUnicode& operator=(const InUnicode&) = delete;
    ~InUnicode() { uselocale(earlier_); }

private:
    static inline const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t earlier_ = uselocale(unicode);
};

// A byte that begins no character counts as a space.
wchar_t take_character(std::string_view& text) {
    wchar_t character = L' ';
    mbstate_t state{};
    const size_t length = mbrtowc(&character, text.data(), text.size(), &state);
    text.remove_prefix(length >= 1 && length <= text.size() ? length : 1);
    return character;
}

void append_character(std::string& text, wchar_t character) {
    char bytes[MB_LEN_MAX];
    mbstate_t state{};
    text.append(bytes, wcrtomb(bytes, character, &state));
}

} // namespace

std::string identifier_of(std::string_view name) {
    const InUnicode in_unicode;
    std::string identifier;
    bool is_after_gap = false;
    while (!name.empty()) {
        const wchar_t character = take_character(name);
        if (iswalnum(character) == 0) {
            is_after_gap = true;
            continue;
        }
        if (identifier.empty() ? iswdigit(character) != 0 : is_after_gap)
            identifier += '_';
        append_character(identifier, static_cast<wchar_t>(towlower(character)));
        is_after_gap = false;
    }
    return identifier;
}

FileName split_file_name(std::string_view name) {
    FileName parts{name};
    const auto take_extension = [&] {
        const size_t point = parts.stem.rfind('.');
        parts.extension = point == none ? "" : in_lower_case(parts.stem.substr(point + 1));
        parts.stem = parts.stem.substr(0, point);
    };
    take_extension();
    for (const auto& [extension, compression] : compressions)
        if (parts.extension == extension)
            parts.compression = compression;
    if (!parts.compression.empty())
        take_extension();
    return parts;
}

bool is_readable_compression(std::string_view compression) {
    return compression.empty() || compression == ".gz" || compression == ".zst";
}

bool is_unreadable_format(std::string_view extension) {
    return extension == "orc" || extension == "avro" || extension == "arrow" || extension == "feather";
}

Format format_named(std::string_view name) {
    for (const auto& [known, format] : formats)
        if (name == known)
            return format;
    return Format::unknown;
}

bool is_litter(std::string_view name, bool is_folder) {
    if (name.starts_with('.') || name.starts_with("~$"))
        return true;
    if (name.starts_with('_'))
        return !is_folder || name.find('=') == none;
    const std::string lowered = in_lower_case(name);
    return std::ranges::any_of(unfinished_endings,
                               [&](std::string_view ending) { return lowered.ends_with(ending); }) &&
           !(is_folder && name.find('=') != none);
}

std::optional<Key> key_of(std::string_view folder) {
    const size_t equals = folder.find('=');
    if (equals == none || equals == 0)
        return std::nullopt;
    Key key{percent_decoded(folder.substr(0, equals))};
    const std::string_view value = folder.substr(equals + 1);
    if (value != null_key && value != "NULL") // as DuckDB wrote it until version 1.4
        key.value = percent_decoded(value);
    return key;
}

std::vector<Key> keys_in(std::string_view file_path) {
    std::vector<std::string_view> folders = split(file_path, '/');
    folders.pop_back();
    std::vector<Key> keys;
    for (const std::string_view folder : folders)
        if (std::optional<Key> key = key_of(folder))
            keys.push_back(std::move(*key));
    return keys;
}

std::string folder_for(const Key& key) {
    const std::string start = percent_encoded(key.name) + '=';
    if (!key.value)
        return start + std::string(null_key);
    if (*key.value == null_key || in_lower_case(*key.value) == "null")
        return start + '%' + in_hex(key.value->substr(0, 1)) + key.value->substr(1);
    return start + percent_encoded(*key.value);
}

std::string percent_encoded(std::string_view text) {
    std::string encoded;
    for (const char byte : text) {
        if (isalnum(static_cast<unsigned char>(byte)) != 0 || std::string_view("-._~").find(byte) != none)
            encoded += byte;
        else
            encoded += '%' + in_hex({&byte, 1});
    }
    return encoded;
}

std::string percent_decoded(std::string_view text) {
    constexpr int escape_length = 3, hexadecimal = 16;
    std::string decoded;
    while (!text.empty()) {
        auto byte = static_cast<unsigned char>(text[0]);
        unsigned char escaped = 0;
        const char* end = text.data() + std::min<size_t>(escape_length, text.size());
        const bool is_escape =
            byte == '%' &&
            std::from_chars(text.data() + 1, end, escaped, hexadecimal).ptr - text.data() == escape_length;
        decoded += static_cast<char>(is_escape ? escaped : byte);
        text.remove_prefix(is_escape ? escape_length : 1);
    }
    return decoded;
}

} // namespace braid::duckdb::engine::files
