// Small steps through SQL. What Braid writes has no comments and no backslash escapes.
#pragma once

#include <string>
#include <vector>

namespace braid::odbc {

// The position after the string or the quoted name that begins here, or else after this character.
size_t skip_token(std::string_view sql, size_t position, char quote);

// A statement with a ? for each whole number and each string that it compares for equality.
struct Lookup {
    struct Key {
        bool is_number;
        int64_t number;
        std::string string;
    };
    std::string sql;
    std::vector<Key> keys;
};

Lookup without_keys(std::string_view sql, char quote);

// Of a user's statement, after any comments. Empty if something else comes first.
std::string first_word(std::string_view sql);

// A form of the dialect that has at most the placeholder {0}.
std::string with_argument(std::string form, const std::string& argument);

} // namespace braid::odbc
