#include "sources/duckdb/engine/files/conversion.h"

#include "sources/duckdb/engine/files/text_values.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/files/types.h"

namespace braid::duckdb::engine::files {
namespace {

using protocol::FileColumn;
using Content = FileColumn::Content;

std::string cast(const std::string& value, const std::string& type) {
    return "CAST(" + value + " AS " + type + ')';
}

std::string try_cast(const std::string& value, const std::string& type) {
    return "TRY_CAST(" + value + " AS " + type + ')';
}

Failure bad_value(const FileColumn& column, const std::string& file, const std::string& value, std::string hint) {
    return {"22P02", "invalid value in column " + named(column.name) + " of file " + named(file),
            "The type " + column.declared + " cannot hold " + named(value) + '.', std::move(hint)};
}

class Conversion {
public:
    Conversion(const Field& field, const FileColumn& column, const Group& group, const protocol::Layout& layout)
        : field_(field), value_(field.sql), source_(field.type == long_number_type ? "VARCHAR" : field.type),
          column_(column), group_(group), layout_(layout) {}

    std::string sql() const {
        if (field_.is_cut.empty())
            return of_whole_value();
        if (column_.type == "VARCHAR" && column_.content == Content::text)
            return field_.exact_text;
        return "CASE WHEN " + field_.is_cut + " THEN " + refusal("") + " ELSE " + of_whole_value() + " END";
    }

private:
    std::string of_whole_value() const {
        if (source_ == "\"NULL\"")
            return cast("NULL", column_.type);
        if (column_.content == Content::padded) // the dialect compares it without its trailing spaces
            return "braid_rtrim(" + as_string() + ')';
        if (column_.type == "VARCHAR")
            return as_string();
        if (source_ == column_.type)
            return without_shortcuts();
        if (source_ == "VARCHAR" || source_ == "JSON")
            return from_text();
        if (always_holds(column_.type, source_))
            return cast(value_, column_.type);
        if (is_nested(source_) || !are_akin())
            throw mismatch();
        const std::string narrowed = try_cast(value_, column_.type);
        return "CASE WHEN " + try_cast(narrowed, source_) + " = " + value_ + " THEN " + narrowed + " WHEN " + value_ +
               " IS NOT NULL THEN " + refusal("") + " END";
    }

    // DuckDB seeks a BLOB in a Bloom filter by its escaped text, and takes a float's max() from statistics that allow
    // for a NaN. It does neither for an expression.
    std::string without_shortcuts() const {
        if (source_ == "BLOB")
            return '(' + value_ + " || ''::BLOB)";
        return is_float(source_) ? '(' + value_ + " * 1)" : value_;
    }

    bool are_akin() const {
        const auto is_number = [](const std::string& type) { return exact_type(type) || is_float(type); };
        if (is_number(source_))
            return is_number(column_.type) || column_.type == "BOOLEAN";
        if (is_moment(source_))
            return is_moment(column_.type);
        return (source_ == "BLOB" && column_.type == "UUID") || (source_ == "TIME_NS" && column_.type == "TIME");
    }

    Failure mismatch() const {
        return {"HV004",
                "column " + named(column_.name) + " has another type in file " + named(group_.files[0]->entry.path),
                "It is declared as " + column_.declared + ", but has " + hub_type_of(source_) + " there.",
                "Declare the column with the file's type, or run braid.sync_schema."};
    }

    std::string as_string() const {
        if (source_ == "VARCHAR" && column_.content == Content::number)
            return or_refusal(number_text(-1), number_hint);
        if (column_.content == Content::json && !field_.as_json.empty())
            return field_.as_json;
        if (source_ == "VARCHAR" || (column_.content == Content::number && exact_type(source_)))
            return value_;
        if (column_.content == Content::array && source_.ends_with(']'))
            return array_text(value_);
        if (column_.content == Content::array && source_ == "JSON")
            return or_refusal("braid_json_array(" + value_ + ')', "");
        if (source_ == "JSON")
            return cast(value_, "VARCHAR");
        if (column_.content == Content::json || is_nested(source_))
            return cast("to_json(" + value_ + ')', "VARCHAR");
        if (source_ == "BLOB")
            return "CASE WHEN " + value_ + " IS NOT NULL THEN coalesce(TRY(decode(" + value_ + ")), " + refusal("") +
                   ") END";
        return cast(value_, "VARCHAR");
    }

    // As PostgreSQL writes an array.
    static std::string array_text(const std::string& list) {
        const std::string element = R"(coalesce('"' || replace(replace(CAST(e AS VARCHAR), '\', '\\'), '"', '\"') || )"
                                    R"('"', 'NULL'))";
        return "'{' || array_to_string(list_transform(" + list + ", lambda e: " + element + "), ',') || '}'";
    }

    std::string from_text() const {
        const std::string& type = column_.type;
        if (const std::optional<Exact> exact = exact_type(type))
            return or_refusal(try_cast(number_text(exact->scale), type), number_hint);
        if (is_float(type))
            return or_refusal("braid_read_" + in_lower_case(type) + '(' + number_text(-1) + ')', number_hint);
        if (is_moment(type) || type == "TIME") {
            const std::string format = in_quotes(strptime_format(layout_.date_format));
            return or_refusal(try_cast("braid_moment(" + value_ + ", " + format + ", " + in_quotes(type) + ')', type),
                              "If the file writes dates in another way, set the option date_format.");
        }
        return or_refusal(type == "BLOB" ? bytes() : try_cast("trim(" + value_ + ')', type), "");
    }

    // PostgreSQL writes bytes to a text file as \x00ff.
    std::string bytes() const {
        std::string as_they_are = "encode(" + value_ + ')';
        if (group_.shape->format == Format::parquet)
            return as_they_are;
        return "CASE WHEN regexp_full_match(" + value_ + R"(, '\\x([0-9a-fA-F]{2})*') THEN unhex(substr()" + value_ +
               ", 3)) ELSE " + as_they_are + " END";
    }

    std::string number_text(int most_scale) const {
        return "braid_number(" + value_ + ", " + decimal_separator() + ", " + std::to_string(most_scale) + ')';
    }

    // The option is about what people write, and not about JSON's own numbers or those that INSERT has stored as text.
    std::string decimal_separator() const {
        if (layout_.decimal_separator.empty() || group_.shape->format == Format::parquet)
            return "''";
        std::string given = in_quotes(layout_.decimal_separator);
        if (field_.as_json.empty())
            return given;
        return "CASE WHEN starts_with(" + field_.as_json + ", '\"') THEN " + given + " ELSE '' END";
    }

    // Blanks, and the marks that database dumps write for NULL, are no bad values.
    std::string or_refusal(const std::string& attempt, const std::string& hint) const {
        return "coalesce(" + attempt + ", CASE WHEN trim(" + value_ + R"() NOT IN ('', 'NULL', 'null', '\N') THEN )" +
               refusal(hint) + " END)";
    }

    std::string refusal(const std::string& hint) const {
        const std::string file_mark = "\x01", value_mark = "\x02";
        const std::string advice = "Correct the file, or change the column's type." + (hint.empty() ? "" : ' ' + hint);
        const std::string message = in_quotes(as_message(bad_value(column_, file_mark, value_mark, advice)));
        return "error(replace(replace(" + message + ", chr(1), " + std::string(file_column) + "), chr(2), left(" +
               (field_.is_cut.empty() ? cast(value_, "VARCHAR") : field_.exact_text) + ", 100)))";
    }

    static constexpr const char* number_hint = "For a decimal comma or thousands, set the option decimal_separator.";

    const Field& field_;
    const std::string& value_;
    const std::string source_;
    const FileColumn& column_;
    const Group& group_;
    const protocol::Layout& layout_;
};

// INSERT may name a folder after a year such as "0044-03-15 (BC)" or 12345. The cast checks that part itself.
std::string in_common_year(std::string moment) {
    constexpr std::string_view era = " (BC)";
    constexpr std::string_view leap_year = "2000";
    if (const size_t place = moment.find(era); place != std::string::npos)
        moment.erase(place, era.size());
    else if (moment.find('-') <= leap_year.size())
        return moment;
    return moment.replace(0, moment.find_first_not_of("0123456789"), leap_year);
}

bool survives_cast(const std::string& value, const std::string& type) {
    if (const std::optional<Exact> exact = exact_type(type)) {
        const std::optional<Number> number = read_number(value, "");
        return number && number->needed_scale() <= exact->scale && number->whole_digits() <= exact->most_whole_digits;
    }
    if (!is_moment(type) || value == "infinity" || value == "-infinity")
        return true;
    const std::optional<Moment> moment = read_moment(in_common_year(value), "");
    return moment && (type != "DATE" || moment->is_midnight) && (type == instant_type || !moment->has_zone);
}

} // namespace

std::string converted(const Field& field, const FileColumn& column, const Group& group,
                      const protocol::Layout& layout) {
    return Conversion(field, column, group, layout).sql();
}

void check_key(const Group::KeyValues& key, const FileColumn& column) {
    if (column.type == "VARCHAR")
        return;
    for (const auto& [value, file] : key.examples)
        if (!value.empty() && !survives_cast(value, column.type))
            throw bad_value(column, file->entry.path, value, "Rename the folder, or change the column's type.");
}

} // namespace braid::duckdb::engine::files
