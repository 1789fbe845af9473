// What the name of a file, a folder or a column says.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace braid::duckdb::engine::files {

// "Monthly Targets" gives monthly_targets. Empty if the name has no letter or digit.
std::string identifier_of(std::string_view name);

enum class Format { unknown, parquet, csv, json };

struct FileName {
    bool is_archive() const { return compression == ".zip" || compression == ".7z"; }

    std::string_view stem;
    std::string extension;   // in lower case and without the point
    std::string compression; // such as ".gz"; empty if there is none
};

FileName split_file_name(std::string_view name);

bool is_readable_compression(std::string_view compression);

// Other programs take such files for rows of the table in whose folder they lie.
bool is_unreadable_format(std::string_view extension);

// By a file's extension, or the option `format`.
Format format_named(std::string_view name);

// Markers, checksums, and what is hidden or still being written.
bool is_litter(std::string_view name, bool is_folder);

// A folder called name=value.
struct Key {
    std::string name;
    std::optional<std::string> value;
};

std::optional<Key> key_of(std::string_view folder);
std::vector<Key> keys_in(std::string_view file_path);
std::string folder_for(const Key& key);

// As in URLs. Letters, digits and `-._~` stay.
std::string percent_encoded(std::string_view text);
std::string percent_decoded(std::string_view text);

} // namespace braid::duckdb::engine::files
