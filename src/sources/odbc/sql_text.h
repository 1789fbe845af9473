// Small steps through SQL that a user or a source has written, and through a dialect's forms.
#pragma once

#include <string>

namespace braid::odbc {

// The position after the string or the quoted name that begins here, or else after this character.
size_t skip_token(std::string_view sql, size_t position, char quote);

// Of a user's statement, after any comments. Empty if something else comes first.
std::string first_word(std::string_view sql);

// A form of the dialect that has at most the placeholder {0}.
std::string with_argument(std::string form, const std::string& argument);

} // namespace braid::odbc
