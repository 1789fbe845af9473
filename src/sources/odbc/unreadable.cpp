#include "sources/odbc/unreadable.h"

extern "C" {
#include <mb/pg_wchar.h>
}

namespace braid::odbc {

bool is_utf8(std::string_view text) {
    const int length = static_cast<int>(text.size());
    return pg_encoding_verifymbstr(PG_UTF8, text.data(), length) == length;
}

std::string quoted_value(std::string_view value) {
    constexpr int most_shown = 60;
    constexpr std::string_view hex_digits = "0123456789abcdef";
    std::string shown = "\"";
    for (int count = 0; !value.empty() && count < most_shown; ++count) {
        const auto byte = static_cast<unsigned char>(value[0]);
        const std::string_view character = value.substr(0, pg_encoding_mblen(PG_UTF8, value.data()));
        if (byte >= ' ' && is_utf8(character)) {
            shown += character;
            value.remove_prefix(character.size());
        } else {
            shown += {'\\', 'x', hex_digits[byte / 16], hex_digits[byte % 16]};
            value.remove_prefix(1);
        }
    }
    return shown + (value.empty() ? "\"" : "...\"");
}

pg::Error unreadable_value(const Origin& origin, const std::string& shown) {
    const std::string place = std::string(origin.column) + " on server \"" + std::string(origin.server) + '"';
    const std::string other_type = origin.type == "boolean" ? "a type that holds it, such as smallint"
                                   : origin.type == "text"  ? "the type bytea"
                                                            : "a type that holds it, such as text";
    pg::Error error(ERRCODE_FDW_INVALID_DATA_TYPE,
                    "remote value " + shown + " in " + place + " is not valid for type " + std::string(origin.type));
    error.hint = "Correct the value at the source, or use ALTER FOREIGN TABLE to give the column " + other_type +
                 ". braid.verify() lists the columns that hold such values.";
    error.context = origin.column;
    return error;
}

std::string column_of_table(std::string_view column, std::string_view table) {
    return "column \"" + std::string(column) + "\" of table \"" + std::string(table) + '"';
}

// It quotes the expression that overflowed, and no value: ... concat('no boolean','sales','is_paid', ...
std::optional<pg::Error> unreadable_in_overflow(std::string_view message, const std::string& server) {
    constexpr std::string_view mark = "concat('no ";
    const size_t start = message.find(mark);
    if (start == message.npos || message.find("out of range") > start)
        return std::nullopt;
    message.remove_prefix(start + mark.size());
    const auto take_name = [&] {
        message.remove_prefix(message.starts_with('\'') ? 1 : 0);
        const std::string_view name = message.substr(0, message.find("',"));
        message.remove_prefix(std::min(name.size() + 2, message.size()));
        return name;
    };
    const std::string_view type = take_name();
    const std::string_view table = take_name();
    return unreadable_value({column_of_table(take_name(), table), server, type},
                            type == "boolean" ? "other than 0 and 1" : "with a day that its month lacks");
}

} // namespace braid::odbc
