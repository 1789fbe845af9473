// Turns the text that a driver gives into the values of remote/rows/batch.h. Calls nothing in PostgreSQL.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace braid::odbc {

// All but the first two leave as PostgreSQL's binary form, which spares the backend the parsing.
enum class Form { string, text, bytes, boolean, int2, int4, int8, float4, float8, numeric, date, timestamp, instant };

// False if the text is no value of this form.
bool append_value(std::string& row, Form form, std::string_view value);

// In bytes; 0 if the form's values vary in length.
constexpr uint32_t fixed_width(Form form) {
    switch (form) {
    case Form::boolean:
        return 1;
    case Form::int2:
        return 2;
    case Form::int4:
    case Form::float4:
    case Form::date:
        return 4;
    case Form::int8:
    case Form::float8:
    case Form::timestamp:
    case Form::instant:
        return 8;
    default:
        return 0;
    }
}

// A value of a form that has a fixed width.
struct Fixed {
    int64_t bits = 0;
    bool is_null = false;
};

// Nothing if the text is no value of this form.
std::optional<Fixed> fixed_in_text(Form form, std::string_view text);

// For the three forms of integers.
bool is_in_range(Form form, int64_t number);

void append_fixed(std::string& row, Form form, Fixed value); // as a field
void store_fixed(char* place, uint32_t width, int64_t bits); // in the machine's own form

} // namespace braid::odbc
