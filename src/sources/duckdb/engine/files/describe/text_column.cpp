#include "sources/duckdb/engine/files/describe/text_column.h"

#include <algorithm>

#include "sources/duckdb/engine/files/text_values.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/files/types.h"

namespace braid::duckdb::engine::files {
namespace {

// A type has room for larger values than those seen, as later files may bring some.
constexpr int quick_digits = 18, spare_digits = 2;
// More decimal places come from printing a float.
constexpr int most_usual_scale = 9;
constexpr int largest_double_digits = 309, smallest_double_scale = 340;
constexpr size_t digits_of_double = 17, longest_example = 100;
// After so many values that fit no type, nothing more is to be learned.
constexpr size_t enough_misfits = 1000;

bool is_null(std::string_view text) {
    return text.empty() || text == "NULL" || text == "null" || text == "\\N";
}

bool is_boolean(std::string_view text) {
    const std::string word = in_lower_case(text.substr(0, sizeof "false"));
    return word == "true" || word == "false";
}

// Such as $5, 5% or 5 kg.
bool is_amount_with_unit(std::string_view text) {
    constexpr std::string_view digits = "0123456789";
    constexpr size_t longest_unit = 4; // in bytes, with its space
    const size_t first = text.find_first_of(digits);
    if (first == std::string_view::npos)
        return false;
    const std::string_view amount = text.substr(first, text.find_last_of(digits) + 1 - first);
    const bool is_code = isalpha(static_cast<unsigned char>(text[0])) != 0;
    return !is_code && text.size() - amount.size() <= longest_unit &&
           (read_number(amount, ".") || read_number(amount, ","));
}

bool has_short_year(std::string_view text) {
    constexpr std::array formats = {"%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%m-%y", "%d-%b-%y"};
    return text.size() >= sizeof "1/1/26" - 1 &&
           std::ranges::any_of(formats, [&](const char* format) { return read_moment(text, format).has_value(); });
}

} // namespace

void TextColumn::Numbers::see(std::string_view text, std::string_view separator) {
    if (misfits >= enough_misfits)
        return;
    const std::optional<Number> number = read_number(text, separator);
    if (!number && !is_special_number(text)) {
        if (misfits++ == 0)
            first_misfit = text.substr(0, longest_example);
        return;
    }
    ++fits;
    has_specials = has_specials || !number;
    if (!number)
        return;
    whole_digits = std::max(whole_digits, number->whole_digits());
    scale = std::max(scale, number->scale);
    significant_digits = std::max(significant_digits, number->digits.size());
    has_groups = has_groups || number->has_groups;
    has_codes = has_codes || number->looks_like_code;
}

std::string TextColumn::Numbers::type() const {
    const int digits = whole_digits + scale;
    const bool fits_double = significant_digits <= digits_of_double && whole_digits <= largest_double_digits &&
                             scale <= smallest_double_scale;
    if (has_codes)
        return "VARCHAR";
    if (has_specials || digits > most_digits)
        return fits_double ? "DOUBLE" : "VARCHAR";
    if (scale > most_usual_scale && fits_double)
        return "DOUBLE";
    if (scale == 0 && digits <= quick_digits)
        return "BIGINT";
    const int precision = digits + spare_digits <= quick_digits ? quick_digits : most_digits;
    return "DECIMAL(" + std::to_string(precision) + ',' + std::to_string(scale) + ')';
}

TextColumn::TextColumn(const protocol::Layout& given) : given_format_(strptime_format(given.date_format)) {
    formats_ = given_format_.empty() ? formats_.set() : 1;
}

void TextColumn::see(std::string_view text) {
    text = trimmed(text);
    if (is_null(text))
        return;
    ++values_;
    may_be_boolean_ = may_be_boolean_ && is_boolean(text);
    may_be_time_ = may_be_time_ && read_time(text);
    point_.see(text, ".");
    comma_.see(text, ",");
    if (values_ - moments_ < enough_misfits)
        see_moment(text);
}

void TextColumn::see_moment(std::string_view text) {
    decltype(formats_) fitting;
    for (size_t index = 0; index < formats_.size(); ++index) {
        const std::optional<Moment> moment =
            formats_[index] ? read_moment(text, index == 0 ? given_format_ : date_formats[index]) : std::nullopt;
        if (!moment)
            continue;
        fitting.set(index);
        has_times_ = has_times_ || moment->has_time;
        has_zones_ = has_zones_ || moment->has_zone;
        has_times_without_zones_ = has_times_without_zones_ || !moment->has_zone;
        if (index == 0) { // every format takes such a date
            fitting = formats_;
            break;
        }
    }
    if (fitting.any()) {
        formats_ = fitting;
        ++moments_;
    } else if (first_other_than_moment_.empty()) {
        first_other_than_moment_ = text.substr(0, longest_example);
    }
}

std::optional<std::string> TextColumn::decimal_separator() const {
    if (!may_be_number_ || point_.fits_all() == comma_.fits_all())
        return std::nullopt;
    if (numbers_with(point_.fits_all() ? "." : ",").has_codes)
        return std::nullopt;
    return point_.fits_all() ? "." : ",";
}

bool TextColumn::needs_stated(const std::string& separator) const {
    const Numbers& numbers = numbers_with(separator);
    return may_be_number_ && numbers.fits_all() && (numbers.has_groups || (separator == "," && numbers.scale > 0));
}

std::optional<std::string> TextColumn::date_format() const {
    if (moments_ < values_ || formats_.count() != 1 || formats_[0])
        return std::nullopt;
    size_t index = 0;
    while (!formats_[index])
        ++index;
    return date_formats[index];
}

bool TextColumn::fits_format(const std::string& format) const {
    const auto* known = std::ranges::find(date_formats, format);
    const bool is_fitting = formats_[0] || (known != date_formats.end() && formats_[known - date_formats.begin()]);
    return moments_ == values_ && is_fitting && !(has_zones_ && has_times_without_zones_);
}

std::string TextColumn::type(const protocol::Layout& layout) const {
    if (is_empty())
        return "VARCHAR";
    if (may_be_boolean_)
        return "BOOLEAN";
    if (may_be_time_)
        return "TIME";
    if (fits_format(layout.date_format))
        return std::string(has_zones_ ? instant_type : has_times_ ? "TIMESTAMP" : "DATE");
    const Numbers& numbers = numbers_with(layout.decimal_separator);
    const bool is_in_doubt = layout.decimal_separator.empty() && has_marks();
    return may_be_number_ && numbers.fits_all() && !is_in_doubt ? numbers.type() : "VARCHAR";
}

std::optional<protocol::Remark> TextColumn::doubt() const {
    constexpr const char* then_sync = ", and run braid.sync_schema.";
    const Numbers& numbers = point_.fits >= comma_.fits ? point_ : comma_;
    if (is_empty())
        return std::nullopt;
    if (moments_ == values_ && has_zones_ && has_times_without_zones_)
        return protocol::Remark{"", "Only some of its times have a time zone."};
    if (moments_ == values_)
        return protocol::Remark{"", "Its dates could have the day or the month first, or differ from other columns'.",
                                std::string("Set the table's option date_format, such as '%d/%m/%Y'") + then_sync};
    if (moments_ == 0 && has_short_year(first_other_than_moment_))
        return protocol::Remark{"", "It seems to hold dates whose year has two digits.",
                                std::string("Set the table's option date_format, such as 'MM/DD/YY'") + then_sync};
    if (2 * moments_ >= values_)
        return protocol::Remark{"",
                                "Most of its values are dates, but " + named(first_other_than_moment_) + " is not."};
    if (!may_be_number_ || numbers.has_codes || (numbers.fits_all() && numbers.type() == "VARCHAR"))
        return std::nullopt;
    if (numbers.fits_all())
        return protocol::Remark{"", "Its points or commas could be decimal, or stand between thousands.",
                                std::string("Set the table's option decimal_separator") + then_sync};
    if (2 * numbers.fits >= values_ || is_amount_with_unit(numbers.first_misfit))
        return protocol::Remark{"",
                                "It looks like a column of numbers, but " + named(numbers.first_misfit) + " is none."};
    return std::nullopt;
}

} // namespace braid::duckdb::engine::files
