// Writes to_char for a source that is not PostgreSQL, as the concatenation of the fields that its dialect lists.

#include <string_view>

#include "writer/dialect/printer.h"

namespace braid {
namespace {

// A field of the format, or else text that is copied.
struct FormatToken {
    Text form;
    Text text;
};

// Fields of digits may be written in lower case too. For the others, the case of the field is that of the result.
bool starts_with_field(std::string_view format, std::string_view field) {
    if (format.starts_with(field))
        return true;
    const bool is_name =
        field == "AM" || field == "PM" || field.find_first_of("abcdefghijklmnopqrstuvwxyz") != field.npos;
    if (is_name || format.size() < field.size())
        return false;
    for (size_t index = 0; index < field.size(); ++index)
        if (format[index] != static_cast<char>(pg_ascii_tolower(field[index])))
            return false;
    return true;
}

// Takes the longest listed field from the start of the format. Null if there is none.
Text take_field(const dialects::Dialect& dialect, std::string_view& format) {
    constexpr std::string_view family = "to_char ";
    size_t length = 0;
    Text form = nullptr;
    for (const dialects::Spelling& spelling : dialect.spellings) {
        const std::string_view name = spelling.name;
        if (!name.starts_with(family) || name.size() - family.size() <= length)
            continue;
        if (starts_with_field(format, name.substr(family.size()))) {
            length = name.size() - family.size();
            form = spelling.form;
        }
    }
    // SSSS is a field of its own, and not SS twice.
    if (form != nullptr && length < format.size() &&
        pg_ascii_tolower(format[length]) == pg_ascii_tolower(format[length - 1]))
        return nullptr;
    format.remove_prefix(length);
    return form;
}

// Takes separators, or a stretch in double quotes. Null if there is neither.
Text take_text(std::string_view& format) {
    const bool is_quoted = format.starts_with('"');
    const size_t start = is_quoted ? 1 : 0;
    const size_t end =
        is_quoted ? format.find_first_of("\"\\", 1) : Min(format.find_first_not_of(" -/:.,_"), format.size());
    if (end == 0 || end == format.npos || (is_quoted && format[end] != '"'))
        return nullptr;
    const Text text = pnstrdup(&format[start], end - start);
    format.remove_prefix(end + start);
    return text;
}

// Empty unless the whole format is understood.
Vec<FormatToken> pieces_of(const dialects::Dialect& dialect, std::string_view format) {
    Vec<FormatToken> pieces;
    while (!format.empty()) {
        if (const Text form = take_field(dialect, format))
            pieces.push({form, nullptr});
        else if (const Text text = take_text(format))
            pieces.push({nullptr, dialects::literal(dialect, TEXTOID, CStringGetTextDatum(text))});
        else
            return {};
    }
    const bool has_field = pieces.any([](FormatToken piece) { return piece.form != nullptr; });
    const bool is_written =
        pieces.all([](FormatToken piece) { return piece.form != nullptr || piece.text != nullptr; });
    return has_field && is_written ? pieces : Vec<FormatToken>();
}

} // namespace

void DialectPrinter::formatted(const Call& call) {
    const Expr* moment = call.arguments[0];
    const Const* format = AS(Const, call.arguments[1]);
    const bool is_known = type_of(moment) == TIMESTAMPOID && format != nullptr && !format->constisnull;
    const Vec<FormatToken> pieces =
        is_known ? pieces_of(dialect_, TextDatumGetCString(format->constvalue)) : Vec<FormatToken>();
    if (pieces.empty() || dialect_.concatenation == nullptr)
        return refuse_inexact("this use of to_char");
    fill(dialect_.concatenation, [&](Text /*placeholder*/) {
        each_separated(pieces, dialect_.concatenation_separator, [&](FormatToken piece) {
            if (piece.form != nullptr)
                wrapped(piece.form, moment);
            else
                put(piece.text);
        });
    });
}

} // namespace braid
