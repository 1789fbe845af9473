// The error for a stored value that the hub's column cannot hold. Calls nothing in PostgreSQL.
#pragma once

#include <optional>
#include <string_view>

#include "pg/guard.h"

namespace braid::odbc {

struct Origin {
    std::string_view column; // with its table
    std::string_view server;
    std::string_view type; // that the hub declares
};

// In double quotes, and cut if it is long. Bytes that no message can hold are written as \xff.
std::string quoted_value(std::string_view value);

// `shown` is the value as the message gives it.
pg::Error unreadable_value(const Origin& origin, const std::string& shown);

// The same, if this is the message with which MariaDB's dialect refuses a boolean or a date.
std::optional<pg::Error> unreadable_in_overflow(std::string_view message, const std::string& server);

// As in: column "amount" of table "sales"
std::string column_of_table(std::string_view column, std::string_view table);

bool is_utf8(std::string_view text);

} // namespace braid::odbc
