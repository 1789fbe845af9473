#include "sources/odbc/sql_text.h"

#include <algorithm>
#include <charconv>

namespace braid::odbc {
namespace {

// Returns the length of the key at the start of the text, or 0. The 1 of 1.5 is none.
size_t read_key(std::string_view text, Lookup::Key& key) {
    key.is_number = !text.starts_with('\'');
    size_t length = 0;
    if (key.is_number) {
        const auto [end, error] = std::from_chars(text.begin(), text.end(), key.number);
        length = error == std::errc() ? end - text.begin() : 0;
    } else {
        length = skip_token(text, 0, '\'');
        key.string = text.substr(1, length - 2);
    }
    const bool is_whole = length < text.size() && (text[length] == ' ' || text[length] == ')');
    return is_whole && (key.is_number || !key.string.empty()) ? length : 0;
}

} // namespace

size_t skip_token(std::string_view sql, size_t position, char quote) {
    if (sql[position] != '\'' && sql[position] != quote)
        return position + 1;
    const size_t close = sql.find(sql[position], position + 1);
    return close == std::string_view::npos ? sql.size() : close + 1;
}

Lookup without_keys(std::string_view sql, char quote) {
    Lookup lookup;
    size_t copied = 0;
    for (size_t position = 0; position < sql.size();) {
        Lookup::Key key{};
        const size_t length = sql.substr(0, position).ends_with(" = ") ? read_key(sql.substr(position), key) : 0;
        if (length == 0) {
            position = skip_token(sql, position, quote);
            continue;
        }
        lookup.sql.append(sql.substr(copied, position - copied)).push_back('?');
        lookup.keys.push_back(std::move(key));
        copied = position += length;
    }
    lookup.sql.append(sql.substr(copied));
    return lookup;
}

std::string first_word(std::string_view sql) {
    for (;;) {
        sql.remove_prefix(std::min(sql.find_first_not_of(" \t\r\n"), sql.size()));
        const bool is_block = sql.starts_with("/*") && !sql.starts_with("/*!") && !sql.starts_with("/*M!"); // those run
        if (!is_block && !sql.starts_with("-- ") && !sql.starts_with('#'))
            return {sql.begin(), std::ranges::find_if_not(sql, [](unsigned char one) { return isalpha(one) != 0; })};
        const size_t end = is_block ? sql.find("*/", 2) : sql.find('\n');
        sql.remove_prefix(end == std::string_view::npos ? sql.size() : end + (is_block ? 2 : 1));
    }
}

std::string with_argument(std::string form, const std::string& argument) {
    constexpr std::string_view placeholder = "{0}";
    const size_t place = form.find(placeholder);
    return place == std::string::npos ? form : form.replace(place, placeholder.size(), argument);
}

} // namespace braid::odbc
