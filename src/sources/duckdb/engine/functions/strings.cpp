// PostgreSQL's functions of text that need no locale, where DuckDB's differ.

#include <algorithm>

#include "sources/duckdb/engine/functions/by_row.h"
#include "sources/duckdb/engine/functions/utf8.h"

namespace braid::duckdb::engine {
namespace {

using std::string_view;

string_view without_first(string_view text, int64_t characters) {
    for (; characters > 0 && !text.empty(); --characters)
        take_character(text);
    return text;
}

string_view substr(string_view text, int64_t start, int64_t length) {
    if (length < 0)
        throw Failure{"22011", "negative substring length not allowed"};
    text = without_first(text, start - 1);
    const int64_t before_text = std::max<int64_t>(1 - start, 0);
    text.remove_suffix(without_first(text, length - before_text).size());
    return text;
}

string_view split_part(string_view text, string_view separator, int64_t position) {
    if (position == 0)
        throw Failure{"22023", "field position must not be zero"};
    const auto next_separator = [&](size_t from) { return separator.empty() ? text.npos : text.find(separator, from); };
    if (position < 0) {
        position += 2; // as a string without a separator has one field
        for (size_t at = next_separator(0); at != text.npos; at = next_separator(at + separator.size()))
            ++position;
    }
    for (; position > 1; --position) {
        const size_t at = next_separator(0);
        if (at == text.npos)
            return "";
        text.remove_prefix(at + separator.size());
    }
    return position == 1 ? text.substr(0, next_separator(0)) : "";
}

string_view ltrim(string_view text) {
    return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

string_view rtrim(string_view text) {
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

string_view btrim(string_view text) {
    return ltrim(rtrim(text));
}

std::string reverse(string_view text) {
    std::string reversed(text.size(), ' ');
    while (!text.empty()) {
        const string_view character = take_character(text);
        character.copy(&reversed[text.size()], character.size());
    }
    return reversed;
}

// Skips to where the plain characters that begin the pattern stand, or else to the end.
string_view from_first_chance(string_view text, string_view pattern) {
    const auto is_special = [](char byte) { return byte == '%' || byte == '_' || byte == '\\'; };
    const string_view plain(pattern.begin(), std::ranges::find_if(pattern, is_special));
    return text.substr(std::min(text.find(plain), text.size()));
}

// After a mismatch only the last % needs to take more characters, so no pattern takes exponential time.
bool like(string_view text, string_view pattern) {
    bool has_percent = false;
    string_view text_after_percent;
    string_view pattern_after_percent;
    while (!text.empty()) {
        if (pattern.starts_with('%')) {
            pattern.remove_prefix(1);
            if (pattern.empty())
                return true;
            has_percent = true;
            text = text_after_percent = from_first_chance(text, pattern);
            pattern_after_percent = pattern;
            continue;
        }
        if (pattern == "\\")
            throw Failure{"22025", "LIKE pattern must not end with escape character"};
        const size_t escapes = pattern.starts_with('\\') ? 1 : 0;
        if (pattern.starts_with('_')) {
            take_character(text);
            pattern.remove_prefix(1);
        } else if (!pattern.empty() && pattern[escapes] == text.front()) {
            text.remove_prefix(1);
            pattern.remove_prefix(escapes + 1);
        } else if (has_percent) {
            take_character(text_after_percent);
            text = text_after_percent = from_first_chance(text_after_percent, pattern_after_percent);
            pattern = pattern_after_percent;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('%') == pattern.npos;
}

// An enum's labels in their order, with the unit separator of ASCII between them.
struct Labels {
    explicit Labels(string_view listed) {
        for (size_t start = 0; start <= listed.size();) {
            const size_t end = std::min(listed.find('\x1f', start), listed.size());
            ranks.emplace(listed.substr(start, end - start), ranks.size());
            start = end + 1;
        }
    }

    std::map<std::string, int32_t, std::less<>> ranks;
};

int32_t rank(string_view label, const Labels& labels) {
    const auto found = labels.ranks.find(label);
    if (found == labels.ranks.end())
        throw Failure{"22P02", "invalid input value for enum: \"" + std::string(label) + "\""};
    return found->second;
}

} // namespace

void add_string_functions(Connection& connection) {
    add_scalar_function(connection, fallible(described<substr>("braid_substr")));
    add_scalar_function(connection, fallible(described<split_part>("braid_split_part")));
    add_scalar_function(connection, described<ltrim>("braid_ltrim"));
    add_scalar_function(connection, described<rtrim>("braid_rtrim"));
    add_scalar_function(connection, described<btrim>("braid_btrim"));
    add_scalar_function(connection, described<reverse>("braid_reverse"));
    add_scalar_function(connection, described<like>("braid_like"));
    add_scalar_function(connection, fallible(described<rank>("braid_rank")));
}

} // namespace braid::duckdb::engine
