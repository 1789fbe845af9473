// Every value is fetched as text: drivers convert wrongly and in silence, such as 1.5 to 1 and 2^64 - 1 to -1.
// Rows come in blocks while each column's length has a limit. A long value can be read whole only row by row.

#include "drivers/odbc/fetch.h"

#include <algorithm>

namespace braid::odbc {
namespace {

constexpr size_t most_bound_bytes = 8192, block_bytes = size_t{256} << 10, most_value_bytes = size_t{1} << 30;

struct Buffer {
    size_t width;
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

void append(std::string& row, const Column& column, std::string_view value) {
    constexpr size_t most_shown = 60;
    if (append_value(row, column.form, value))
        return;
    std::string shown(value.substr(0, most_shown));
    std::ranges::replace_if(
        shown, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
    refuse_value(column, ERRCODE_FDW_INVALID_DATA_TYPE,
                 "remote value \"" + shown + "\" is not valid for type " + column.type_name);
}

size_t width_of(const Handle& statement, int index, const Column& column, bool trusts_widths) {
    constexpr size_t bytes_of_a_character = 4, slack = 96;
    if (column.most_bytes != 0 || !trusts_widths)
        return column.most_bytes;
    const SQLULEN characters = describe_column(statement, index).size;
    return characters == 0 || characters > most_bound_bytes ? 0 : characters * bytes_of_a_character + slack;
}

// False for NULL.
bool read_whole(const Handle& statement, int index, const Column& column, std::string& buffer,
                std::string_view& value) {
    const size_t terminator = column.form == Form::bytes ? 0 : 1;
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
            return true;
        }
        const size_t whole = length == SQL_NO_TOTAL ? 2 * buffer.size() : size + length + terminator;
        if (whole > most_value_bytes)
            refuse_value(column, ERRCODE_PROGRAM_LIMIT_EXCEEDED, "remote value is larger than a gigabyte");
        size += room - terminator;
        buffer.resize(whole);
    }
}

} // namespace

Description describe_column(const Handle& statement, int index) {
    Description column{};
    statement.check(SQLDescribeCol(statement.get(), static_cast<SQLUSMALLINT>(index + 1), nullptr, 0, nullptr,
                                   &column.type, &column.size, nullptr, nullptr));
    return column;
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

int64 fetch_rows(const Handle& statement, const Script& script, bool trusts_widths, const RowSink& sink) {
    const std::vector<Column>& columns = script.columns;
    SQLSMALLINT present = 0;
    statement.check(SQLNumResultCols(statement.get(), &present));
    if (present < std::ssize(columns))
        throw pg::Error(ERRCODE_DATATYPE_MISMATCH, "remote result has " + std::to_string(present) + " columns, not " +
                                                       std::to_string(columns.size()));

    // ODBC promises SQLGetData only for the columns after the last bound one.
    std::vector<Buffer> bound;
    size_t row_bytes = 1;
    for (const Column& column : columns) {
        const size_t width = width_of(statement, static_cast<int>(bound.size()), column, trusts_widths);
        if (width == 0 || width > most_bound_bytes)
            break;
        bound.push_back({width + 1});
        row_bytes += width + 1;
    }
    const size_t capacity = bound.size() < columns.size() || script.expected_rows < 10 || columns.empty()
                                ? 1
                                : std::max(block_bytes / row_bytes, size_t{1});
    SQLULEN fetched = 1;
    std::vector<SQLUSMALLINT> states(capacity, SQL_ROW_SUCCESS);
    // The buffers go before the statement does.
    const std::unique_ptr<void, void (*)(void*)> unbind(statement.get(), [](void* handle) {
        SQLFreeStmt(handle, SQL_UNBIND);
        SQLSetStmtAttr(handle, SQL_ATTR_ROW_ARRAY_SIZE, as_attribute(1), 0);
        SQLSetStmtAttr(handle, SQL_ATTR_ROWS_FETCHED_PTR, nullptr, 0);
        SQLSetStmtAttr(handle, SQL_ATTR_ROW_STATUS_PTR, nullptr, 0);
    });
    if (capacity > 1) {
        statement.check(SQLSetStmtAttr(statement.get(), SQL_ATTR_ROW_ARRAY_SIZE, as_attribute(capacity), 0));
        statement.check(SQLSetStmtAttr(statement.get(), SQL_ATTR_ROWS_FETCHED_PTR, &fetched, 0));
        statement.check(SQLSetStmtAttr(statement.get(), SQL_ATTR_ROW_STATUS_PTR, states.data(), 0));
    }
    for (size_t index = 0; index < bound.size(); ++index) {
        Buffer& buffer = bound[index];
        buffer.bytes = std::make_unique_for_overwrite<char[]>(buffer.width * capacity);
        buffer.lengths.resize(capacity);
        statement.check(SQLBindCol(statement.get(), static_cast<SQLUSMALLINT>(index + 1), c_type_of(columns[index]),
                                   buffer.bytes.get(), static_cast<SQLLEN>(buffer.width), buffer.lengths.data()));
    }

    int64 count = 0;
    std::string row;
    std::string long_value(bound.size() < columns.size() ? most_bound_bytes : 0, '\0');
    while (statement.check(SQLFetch(statement.get()))) {
        for (size_t position = 0; position < fetched; ++position, ++count) {
            if (states[position] == SQL_ROW_ERROR)
                statement.check(SQL_ERROR);
            row.clear();
            for (size_t index = 0; index < bound.size(); ++index) {
                const SQLLEN length = bound[index].lengths[position];
                if (length == SQL_NULL_DATA)
                    remote::append_null(row);
                else if (static_cast<size_t>(length) >= bound[index].width)
                    refuse_value(columns[index], ERRCODE_STRING_DATA_RIGHT_TRUNCATION,
                                 "remote value is too long for type " + columns[index].type_name);
                else
                    append(row, columns[index],
                           {&bound[index].bytes[position * bound[index].width], static_cast<size_t>(length)});
            }
            for (size_t index = bound.size(); index < columns.size(); ++index) {
                if (std::string_view value;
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

} // namespace braid::odbc
