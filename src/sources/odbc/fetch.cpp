// Values are fetched as text: drivers convert wrongly and in silence, such as 1.5 to 1 and 2^64 - 1 to -1. Only a
// column that is known to hold signed integers comes as such. Rows come in blocks while each column's length has a
// limit. A long value can be read whole only row by row.

#include "sources/odbc/fetch.h"

#include <algorithm>

#include "sources/odbc/unreadable.h"

namespace braid::odbc {
namespace {

constexpr size_t most_bound_bytes = 8192, block_bytes = size_t{256} << 10, most_value_bytes = size_t{1} << 30;

struct Buffer {
    size_t width;
    SQLSMALLINT c_type;
    std::unique_ptr<char[]> bytes;
    std::vector<SQLLEN> lengths;
};

SQLSMALLINT c_type_of(const Column& column) {
    return column.form == Form::bytes ? SQL_C_BINARY : SQL_C_CHAR;
}

[[noreturn]] void refuse_value(const Column& column, int sqlstate, const std::string& message) {
    pg::Error error(sqlstate, message, "", "Declare the column with the type that its values have at the source.");
    error.context = column.name;
    throw error; // NOLINT(misc-throw-by-value-catch-by-reference)
}

[[noreturn]] void refuse_text(const Column& column, std::string_view value) {
    throw unreadable_value({column.name, column.server, column.type_name}, quoted_value(value));
}

void append(std::string& row, const Column& column, std::string_view value) {
    if (!append_value(row, column.form, value))
        refuse_text(column, value);
}

void append_bound(std::string& row, const Column& column, const Buffer& buffer, size_t position) {
    const SQLLEN length = buffer.lengths[position];
    const char* bytes = &buffer.bytes[position * buffer.width];
    if (length == SQL_NULL_DATA) {
        remote::append_null(row);
    } else if (buffer.c_type == SQL_C_SBIGINT) {
        int64_t number = 0;
        memcpy(&number, bytes, sizeof number);
        if (!append_whole_number(row, column.form, number))
            refuse_text(column, std::to_string(number));
    } else if (static_cast<size_t>(length) >= buffer.width) {
        refuse_value(column, ERRCODE_STRING_DATA_RIGHT_TRUNCATION,
                     "remote value is too long for type " + column.type_name);
    } else {
        append(row, column, {bytes, static_cast<size_t>(length)});
    }
}

bool holds_signed_integers(const Handle& statement, int index, const Column& column) {
    if (column.form != Form::int2 && column.form != Form::int4 && column.form != Form::int8)
        return false;
    const SQLSMALLINT type = describe_column(statement, index).type;
    SQLLEN is_unsigned = SQL_FALSE;
    if (type == SQL_BIGINT)
        statement.check(SQLColAttribute(statement.get(), static_cast<SQLUSMALLINT>(index + 1), SQL_DESC_UNSIGNED,
                                        nullptr, 0, nullptr, &is_unsigned));
    return (type == SQL_BIGINT && is_unsigned == SQL_FALSE) || type == SQL_INTEGER || type == SQL_SMALLINT ||
           type == SQL_TINYINT;
}

size_t width_of(const Handle& statement, int index, const Column& column, bool trusts_descriptions) {
    constexpr size_t bytes_of_a_character = 4, slack = 96;
    if (column.most_bytes != 0 || !trusts_descriptions)
        return column.most_bytes;
    const SQLULEN characters = describe_column(statement, index).size;
    return characters == 0 || characters > most_bound_bytes ? 0 : characters * bytes_of_a_character + slack;
}

// A driver may end a part early rather than within a character, which has up to four bytes. Its terminator shows where.
size_t length_of_cut_text(std::string_view part) {
    constexpr size_t longest_character = 4;
    const size_t earliest_end = part.size() - std::min(part.size(), longest_character);
    return std::min(part.find('\0', earliest_end), part.size() - 1);
}

// False for NULL.
bool read_whole(const Handle& statement, int index, const Column& column, std::string& buffer,
                std::string_view& value) {
    const size_t terminator = column.form == Form::bytes ? 0 : 1;
    size_t promised = 0; // of the whole value, if the driver has said
    for (size_t size = 0;;) {
        const size_t room = buffer.size() - size;
        SQLLEN length = 0;
        if (!statement.check(SQLGetData(statement.get(), static_cast<SQLUSMALLINT>(index + 1), c_type_of(column),
                                        &buffer[size], static_cast<SQLLEN>(room), &length)))
            length = 0;
        if (length == SQL_NULL_DATA)
            return false;
        if (length != SQL_NO_TOTAL && static_cast<size_t>(length) + terminator <= room) {
            value = {buffer.data(), size + length};
            if (promised != 0 && value.size() < promised && terminator != 0) // what was taken for a terminator was data
                refuse_value(column, ERRCODE_CHARACTER_NOT_IN_REPERTOIRE, "remote value holds a zero byte");
            return true;
        }
        const size_t whole = length == SQL_NO_TOTAL ? 2 * buffer.size() : size + length + terminator;
        if (length != SQL_NO_TOTAL && promised == 0)
            promised = size + length;
        if (whole > most_value_bytes)
            refuse_value(column, ERRCODE_PROGRAM_LIMIT_EXCEEDED, "remote value is larger than a gigabyte");
        size += terminator == 0 ? room : length_of_cut_text({&buffer[size], room});
        buffer.resize(whole);
    }
}

// The buffers that a fetch fills, for the leading columns whose lengths have a limit.
// ODBC promises SQLGetData only for the columns after the last bound one.
class Block {
public:
    Block(const Handle& statement, const Script& script, bool trusts_descriptions) : binding_(statement.get(), unbind) {
        const bool expects_few = script.expected_rows < 10;
        size_t row_bytes = 1;
        for (const Column& column : script.columns) {
            const int index = static_cast<int>(buffers.size());
            const size_t width = width_of(statement, index, column, trusts_descriptions);
            if (width == 0 || width > most_bound_bytes)
                break;
            if (trusts_descriptions && !expects_few && holds_signed_integers(statement, index, column))
                buffers.push_back({sizeof(int64_t), SQL_C_SBIGINT});
            else
                buffers.push_back({width + 1, c_type_of(column)});
            row_bytes += buffers.back().width;
        }
        const bool is_row_by_row = buffers.size() < script.columns.size() || buffers.empty() || expects_few;
        states.resize(is_row_by_row ? 1 : std::max(block_bytes / row_bytes, size_t{1}), SQL_ROW_SUCCESS);
        bind(statement);
    }

    std::vector<Buffer> buffers;
    std::vector<SQLUSMALLINT> states;
    SQLULEN rows = 1; // that the last fetch gave

private:
    void bind(const Handle& statement) {
        if (states.size() > 1) {
            statement.check(SQLSetStmtAttr(statement.get(), SQL_ATTR_ROW_ARRAY_SIZE, as_attribute(states.size()), 0));
            statement.check(SQLSetStmtAttr(statement.get(), SQL_ATTR_ROWS_FETCHED_PTR, &rows, 0));
            statement.check(SQLSetStmtAttr(statement.get(), SQL_ATTR_ROW_STATUS_PTR, states.data(), 0));
        }
        SQLUSMALLINT number = 0;
        for (Buffer& buffer : buffers) {
            buffer.bytes = std::make_unique_for_overwrite<char[]>(buffer.width * states.size());
            buffer.lengths.resize(states.size());
            statement.check(SQLBindCol(statement.get(), ++number, buffer.c_type, buffer.bytes.get(),
                                       static_cast<SQLLEN>(buffer.width), buffer.lengths.data()));
        }
    }

    static void unbind(SQLHSTMT statement) {
        SQLFreeStmt(statement, SQL_UNBIND);
        SQLSetStmtAttr(statement, SQL_ATTR_ROW_ARRAY_SIZE, as_attribute(1), 0);
        SQLSetStmtAttr(statement, SQL_ATTR_ROWS_FETCHED_PTR, nullptr, 0);
        SQLSetStmtAttr(statement, SQL_ATTR_ROW_STATUS_PTR, nullptr, 0);
    }

    std::unique_ptr<void, decltype(&unbind)> binding_; // the buffers go before the statement does
};

void require_columns(size_t present, const Script& script) {
    if (present < script.columns.size())
        throw pg::Error(ERRCODE_DATATYPE_MISMATCH, "remote result has " + std::to_string(present) + " columns, not " +
                                                       std::to_string(script.columns.size()));
}

} // namespace

Description describe_column(const Handle& statement, int index) {
    Description column{};
    statement.check(SQLDescribeCol(statement.get(), static_cast<SQLUSMALLINT>(index + 1), nullptr, 0, nullptr,
                                   &column.type, &column.size, &column.scale, nullptr));
    return column;
}

std::string column_text(const Handle& statement, int index, SQLUSMALLINT field) {
    char text[NAMEDATALEN] = {};
    statement.check(SQLColAttribute(statement.get(), static_cast<SQLUSMALLINT>(index + 1), field, text, sizeof text - 1,
                                    nullptr, nullptr));
    return text;
}

int result_width(const Handle& statement) {
    SQLSMALLINT width = 0;
    statement.check(SQLNumResultCols(statement.get(), &width));
    return width;
}

int64 row_count(const Handle& statement) {
    SQLLEN count = 0;
    statement.check(SQLRowCount(statement.get(), &count));
    return std::max<SQLLEN>(count, 0);
}

TextRow describe_last_columns(const Handle& statement, int count) {
    const int width = result_width(statement);
    TextRow types;
    for (int index = width - count; index < width; ++index) {
        const Description column = describe_column(statement, index);
        // A bare NULL has no size, and no type to speak of.
        types.push_back(std::to_string(column.size == 0 ? SQL_UNKNOWN_TYPE : column.type) + ' ' +
                        std::to_string(column.scale) + ' ' + column_text(statement, index, SQL_DESC_TYPE_NAME));
    }
    return types;
}

bool find_rows(const Handle& statement) {
    while (result_width(statement) == 0)
        if (!statement.check(SQLMoreResults(statement.get())))
            return false;
    return true;
}

std::vector<TextRow> fetch_texts(const Handle& statement, int width) {
    std::vector<TextRow> rows;
    std::string buffer(most_bound_bytes, '\0');
    while (statement.check(SQLFetch(statement.get()))) {
        TextRow& row = rows.emplace_back(width);
        for (int index = 0; index < width; ++index)
            if (std::string_view value; read_whole(statement, index, {Form::string}, buffer, value))
                row[index] = value;
    }
    return rows;
}

int64 fetch_rows(const Handle& statement, const Script& script, bool trusts_descriptions, const RowSink& sink) {
    const std::vector<Column>& columns = script.columns;
    require_columns(result_width(statement), script);
    Block block(statement, script, trusts_descriptions);
    int64 count = 0;
    std::string row;
    std::string long_value(block.buffers.size() < columns.size() ? most_bound_bytes : 0, '\0');
    while (statement.check(SQLFetch(statement.get()))) {
        for (size_t position = 0; position < block.rows; ++position, ++count) {
            if (block.states[position] == SQL_ROW_ERROR)
                statement.check(SQL_ERROR);
            row.clear();
            for (size_t index = 0; index < columns.size(); ++index) {
                if (index < block.buffers.size())
                    append_bound(row, columns[index], block.buffers[index], position);
                else if (std::string_view value;
                         read_whole(statement, static_cast<int>(index), columns[index], long_value, value))
                    append(row, columns[index], value);
                else
                    remote::append_null(row);
            }
            if (!sink(row))
                return count;
        }
    }
    return count;
}

int64 fetch_rows(MariaClient& client, size_t width, const Script& script, const RowSink& sink) {
    require_columns(width, script);
    int64 count = 0;
    std::string row;
    for (auto values = client.next_row(); !values.empty(); values = client.next_row(), ++count) {
        row.clear();
        for (size_t index = 0; index < script.columns.size(); ++index) {
            if (const MariaClient::Value& value = values[index])
                append(row, script.columns[index], *value);
            else
                remote::append_null(row);
        }
        if (!sink(row))
            break;
    }
    return count;
}

} // namespace braid::odbc
