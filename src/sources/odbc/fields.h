// Turns the text that a driver gives into the fields of remote/rows/row_queue.h. Calls nothing in PostgreSQL.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace braid::odbc {

// All but the first two leave as PostgreSQL's binary form, which spares the backend the parsing.
enum class Form { string, text, bytes, boolean, int2, int4, int8, float4, float8, numeric, date, timestamp, instant };

// False if the text is no value of this form.
bool append_value(std::string& row, Form form, std::string_view value);
// For the three forms of integers. False if the number is out of range.
bool append_whole_number(std::string& row, Form form, int64_t number);

} // namespace braid::odbc
