#include "sources/duckdb/engine/files/text_values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <ctime>

#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/functions/functions.h"

namespace braid::duckdb::engine::files {
namespace {

constexpr int largest_exponent = 1000;
constexpr size_t group_digits = 3, microsecond_digits = 6;
constexpr int tm_base_year = 1900, first_full_year = 1000, last_second = 59;
constexpr std::string_view typographic_minus = "\u2212";

bool skip(std::string_view& text, std::string_view start) {
    const bool is_there = text.starts_with(start);
    text.remove_prefix(is_there ? start.size() : 0);
    return is_there;
}

bool skip_end(std::string_view& text, std::string_view end) {
    const bool is_there = text.ends_with(end);
    text.remove_suffix(is_there ? end.size() : 0);
    return is_there;
}

std::string_view take_digits(std::string_view& text) {
    size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9')
        ++count;
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

// Accountants write (5) and 5-.
bool take_minus(std::string_view& text) {
    if (text.starts_with('(') && skip_end(text, ")"))
        return skip(text, "(");
    return skip(text, "-") || skip(text, typographic_minus) || skip_end(text, "-");
}

bool skip_group_mark(std::string_view& text, std::string_view separator) {
    if (skip(text, "\u00a0") || skip(text, "\u202f") || skip(text, "'"))
        return true;
    return !separator.empty() && (skip(text, " ") || skip(text, separator == "," ? "." : ","));
}

bool take_whole_part(std::string_view& text, std::string_view separator, Number& number) {
    number.digits = take_digits(text);
    number.looks_like_code = number.looks_like_code || (number.digits.size() > 1 && number.digits[0] == '0');
    if (number.digits.empty() || number.digits.size() > group_digits || number.digits[0] == '0')
        return true;
    while (!text.empty() && skip_group_mark(text, separator)) {
        const std::string_view group = take_digits(text);
        if (group.size() != group_digits)
            return false;
        number.digits += group;
        number.has_groups = true;
    }
    return true;
}

bool take_exponent(std::string_view& text, int& exponent) {
    if (!skip(text, "e") && !skip(text, "E"))
        return true;
    const bool is_negative = !skip(text, "+") && skip(text, "-");
    const std::string_view digits = take_digits(text);
    if (std::from_chars(digits.data(), digits.data() + digits.size(), exponent).ec != std::errc())
        return false;
    exponent = is_negative ? -exponent : exponent;
    return std::abs(exponent) <= largest_exponent;
}

bool take_formatted(std::string_view& text, const char* format, tm& parts) {
    const std::string whole(text);
    tm found = parts;
    const char* end = strptime(whole.c_str(), format, &found);
    if (end == nullptr || found.tm_sec > last_second) // DuckDB takes no leap second
        return false;
    text.remove_prefix(end - whole.c_str());
    parts = found;
    return true;
}

// DuckDB would cut a time that is finer than a microsecond.
bool take_fraction(std::string_view& text, std::string& fraction) {
    if (!skip(text, "."))
        return true;
    const std::string_view digits = take_digits(text);
    const size_t needed = digits.find_last_not_of('0') + 1;
    if (needed > 0)
        fraction = '.' + std::string(digits.substr(0, needed));
    return !digits.empty() && needed <= microsecond_digits;
}

bool take_clock(std::string_view& text, tm& parts) {
    for (const char* format : {"%I:%M:%S %p", "%I:%M %p"})
        if ((text.ends_with('M') || text.ends_with('m')) && take_formatted(text, format, parts))
            return true;
    return take_formatted(text, "%H:%M:%S", parts) || take_formatted(text, "%H:%M", parts);
}

std::string formatted(const char* format, const tm& parts) {
    std::array<char, sizeof "2026-01-31 14:05:00"> text{};
    return {text.data(), strftime(text.data(), text.size(), format, &parts)};
}

bool is_real_day(const tm& parts) {
    using namespace std::chrono;
    return (year(parts.tm_year + tm_base_year) / (parts.tm_mon + 1) / parts.tm_mday).ok();
}

bool has_clock(std::string_view format) {
    return std::ranges::any_of(std::array{"%H", "%I", "%R", "%T"},
                               [&](const char* part) { return format.find(part) != std::string_view::npos; });
}

// %Y would take 26 for the year 26. As in to_date, a month without a day means its first.
bool take_date(std::string_view& text, const std::string& format, tm& parts, Moment& moment) {
    std::string_view rest = text;
    parts.tm_mday = 1;
    if (!format.empty() && take_formatted(rest, format.c_str(), parts) &&
        parts.tm_year + tm_base_year >= first_full_year) {
        text = rest;
        moment.has_time = has_clock(format);
        return true;
    }
    parts = {};
    return text.find('-') == sizeof "2026" - 1 && take_formatted(text, "%Y-%m-%d", parts);
}

// strptime has no fractions, and forgets a zone. What follows the clock is understood without a format.
std::string without_fraction_and_zone(std::string_view format) {
    format = format.substr(0, std::min({format.find(".%f"), format.find("%z"), format.find("%Z")}));
    return std::string(trimmed(format));
}

// Empty if there is none.
std::optional<std::string> read_zone(std::string_view text) {
    tm ignored{};
    text = trimmed(text);
    if (text == "Z" || text == "UTC" || text == "GMT")
        return "+00";
    std::string zone(text);
    return text.empty() || (take_formatted(text, "%z", ignored) && text.empty()) ? std::optional(zone) : std::nullopt;
}

std::optional<std::string> number_to_cast(std::string_view text, std::string_view separator, int most_scale) {
    if (most_scale < 0 && is_special_number(text))
        return std::string(trimmed(text));
    const std::optional<Number> number = read_number(text, separator);
    if (!number || (most_scale >= 0 && number->needed_scale() > most_scale))
        return std::nullopt;
    std::string plain = number->plain();
    // A numeric without a declared scale shows the zeros that were written.
    if (const int zeros = number->scale - number->needed_scale(); most_scale < 0 && zeros > 0)
        plain += (number->needed_scale() == 0 ? "." : "") + std::string(zeros, '0');
    return plain;
}

std::optional<std::string> moment_to_cast(std::string_view text, const std::string& format, std::string_view type) {
    if (type == "TIME")
        return read_time(text);
    if (text == "infinity" || text == "-infinity")
        return std::string(text);
    std::optional<Moment> moment = read_moment(text, format);
    if (!moment || (type == "DATE" && !moment->is_midnight))
        return std::nullopt;
    if (moment->has_zone && (type == "DATE" || type == "TIMESTAMP"))
        return std::nullopt;
    return std::move(moment->iso);
}

void set_result(const Call& call, api::Index row, const std::optional<std::string>& text) {
    if (text)
        api::set_string(call.result, row, *text);
    else
        api::set_null(call.result, row);
}

void number_function(const Call& call) {
    const auto* texts = call.values<api::String>(0);
    const auto* separators = call.values<api::String>(1);
    const auto* scales = call.values<int32_t>(2);
    call.each_row([&](api::Index row) {
        set_result(call, row, number_to_cast(texts[row].view(), separators[row].view(), scales[row]));
    });
}

// DuckDB's cast would make 1e400 infinite, and 1e-400 zero.
template <typename Float> void float_function(const Call& call) {
    const auto* texts = call.values<api::String>(0);
    auto* results = api::values_of<Float>(call.result);
    call.each_row([&](api::Index row) {
        std::string_view text = texts[row].view();
        skip(text, "+");
        if (std::from_chars(text.data(), text.data() + text.size(), results[row]).ec != std::errc())
            api::set_null(call.result, row);
    });
}

void moment_function(const Call& call) {
    const auto* texts = call.values<api::String>(0);
    const auto* formats = call.values<api::String>(1);
    const auto* types = call.values<api::String>(2);
    call.each_row([&](api::Index row) {
        set_result(call, row, moment_to_cast(texts[row].view(), std::string(formats[row].view()), types[row].view()));
    });
}

} // namespace

std::string Number::plain() const {
    std::string text = digits.empty() ? "0" : digits;
    if (exponent >= 0) {
        text.append(exponent, '0');
    } else {
        text.insert(0, std::max(needed_scale() + 1 - static_cast<int>(text.size()), 0), '0');
        text.insert(text.size() - needed_scale(), 1, '.');
    }
    return is_negative ? '-' + text : text;
}

std::optional<Number> read_number(std::string_view text, std::string_view separator) {
    Number number;
    text = trimmed(text);
    number.looks_like_code = skip(text, "+");
    number.is_negative = !number.looks_like_code && take_minus(text);
    if (!take_whole_part(text, separator, number))
        return std::nullopt;
    const std::string_view fraction = skip(text, separator.empty() ? "." : separator) ? take_digits(text) : "";
    number.digits += fraction;
    if (number.digits.empty() || !take_exponent(text, number.exponent) || !text.empty())
        return std::nullopt;
    number.exponent -= static_cast<int>(fraction.size());
    number.scale = number.needed_scale();
    const size_t significant = number.digits.find_last_not_of('0') + 1;
    number.exponent = significant == 0 ? 0 : number.exponent + static_cast<int>(number.digits.size() - significant);
    number.digits.resize(significant);
    number.digits.erase(0, number.digits.find_first_not_of('0'));
    return number;
}

bool is_special_number(std::string_view text) {
    text = trimmed(text);
    if (text.size() > sizeof "-Infinity" || text.empty() || isdigit(static_cast<unsigned char>(text.back())) != 0)
        return false;
    const bool has_sign = skip(text, "-") || skip(text, "+");
    const std::string word = in_lower_case(text);
    return word == "inf" || word == "infinity" || (word == "nan" && !has_sign);
}

std::optional<Moment> read_moment(std::string_view text, const std::string& format) {
    tm parts{};
    text = trimmed(text);
    Moment moment;
    if (!take_date(text, format, parts, moment) || !is_real_day(parts))
        return std::nullopt;
    if (!moment.has_time) {
        moment.has_time = skip(text, "T") || skip(text, ", ") || skip(text, " ");
        if (moment.has_time && !take_clock(text, parts))
            return std::nullopt;
    }
    std::string fraction;
    if (moment.has_time && !take_fraction(text, fraction))
        return std::nullopt;
    moment.is_midnight = parts.tm_hour == 0 && parts.tm_min == 0 && parts.tm_sec == 0 && fraction.empty();
    moment.has_time = moment.has_time || !moment.is_midnight;
    const std::optional<std::string> zone = read_zone(text);
    if (!zone || (!zone->empty() && !moment.has_time))
        return std::nullopt;
    moment.has_zone = !zone->empty();
    moment.iso = formatted(moment.has_time ? "%04Y-%m-%d %T" : "%04Y-%m-%d", parts) + fraction + *zone;
    return moment;
}

std::optional<std::string> read_time(std::string_view text) {
    tm parts{};
    std::string fraction;
    text = trimmed(text);
    if (!take_clock(text, parts) || !take_fraction(text, fraction) || !text.empty())
        return std::nullopt;
    return formatted("%T", parts) + fraction;
}

// Spreadsheets and Java write mm for the minutes too, and hh for either clock.
std::string strptime_format(std::string_view option) {
    constexpr std::pair<std::string_view, std::string_view> words[] = {
        {"yyyy", "%Y"}, {"yy", "%y"}, {"month", "%b"}, {"mon", "%b"}, {"mmmm", "%b"}, {"mmm", "%b"},  {"mm", "%m"},
        {"mi", "%M"},   {"m", "%m"},  {"dd", "%d"},    {"d", "%d"},   {"hh24", "%H"}, {"hh12", "%H"}, {"hh", "%H"},
        {"h", "%H"},    {"ss", "%S"}, {"am/pm", "%p"}, {"am", "%p"},  {"pm", "%p"},
    };
    if (option.find('%') != std::string_view::npos)
        return without_fraction_and_zone(option);
    const std::string lowered = in_lower_case(option);
    std::string format;
    for (std::string_view rest = lowered; !rest.empty();) {
        const auto* word =
            std::ranges::find_if(words, [&](const auto& known) { return rest.starts_with(known.first); });
        const bool is_word = word != std::end(words);
        const std::string_view part = is_word ? word->second : option.substr(option.size() - rest.size(), 1);
        const size_t last = format.rfind('%');
        format += part == "%m" && last != std::string::npos && format.substr(last, 2) == "%H" ? "%M" : part;
        rest.remove_prefix(is_word ? word->first.size() : 1);
    }
    if (const size_t hour = format.find("%H"); hour != std::string::npos && format.find("%p") != std::string::npos)
        format.replace(hour, 2, "%I");
    return format;
}

void add_text_value_functions(Connection& connection) {
    using enum api::TypeId;
    add_scalar_function(connection, {"braid_number", {varchar, varchar, integer}, varchar, number_function});
    add_scalar_function(connection, {"braid_read_float", {varchar}, single, float_function<float>});
    add_scalar_function(connection, {"braid_read_double", {varchar}, real, float_function<double>});
    add_scalar_function(connection, {"braid_moment", {varchar, varchar, varchar}, varchar, moment_function});
}

} // namespace braid::duckdb::engine::files
