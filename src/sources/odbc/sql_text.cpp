#include "sources/odbc/sql_text.h"

#include <algorithm>

namespace braid::odbc {

size_t skip_token(std::string_view sql, size_t position, char quote) {
    if (sql[position] != '\'' && sql[position] != quote)
        return position + 1;
    const size_t close = sql.find(sql[position], position + 1);
    return close == std::string_view::npos ? sql.size() : close + 1;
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
