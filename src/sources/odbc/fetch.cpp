// Values are fetched as text: drivers convert wrongly and in silence, such as 1.5 to 1 and 2^64 - 1 to -1. Only a
// column that is known to hold signed integers comes as such. Rows come in blocks while each column's length has a
// limit, and a block is handed over column by column. A long value can be read whole only row by row.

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
    std::string converted, nulls; // the block's values, as a column of a batch
};

SQLSMALLINT c_type_of(const Column& column) {
    return column.form == Form::bytes ? SQL_C_BINARY : SQL_C_CHAR;
}

[[noreturn]] void refuse_value(const Column& column, int sqlstate, const std::string& message,
                               const std::string& shown = "it") {
    pg::Error error(sqlstate, message, "Server \"" + column.server + "\" holds " + shown + " in " + column.name + '.',
                    "Declare the column with the type that its values have at the source.");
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

std::string_view bound_text(const Column& column, const Buffer& buffer, size_t position) {
    const auto length = static_cast<size_t>(buffer.lengths[position]);
    if (length >= buffer.width)
        refuse_value(column, ERRCODE_STRING_DATA_RIGHT_TRUNCATION,
                     "remote value is too long for type " + column.type_name,
                     "the value " + quoted_value({&buffer.bytes[position * buffer.width], buffer.width - 1}));
    return {&buffer.bytes[position * buffer.width], length};
}

// For a column of a fixed form.
Fixed bound_fixed(const Column& column, const Buffer& buffer, size_t position) {
    if (buffer.lengths[position] == SQL_NULL_DATA)
        return {.is_null = true};
    if (buffer.c_type == SQL_C_SBIGINT) {
        int64_t number = 0;
        memcpy(&number, &buffer.bytes[position * buffer.width], sizeof number);
        if (!is_in_range(column.form, number))
            refuse_text(column, std::to_string(number));
        return {number};
    }
    const std::string_view text = bound_text(column, buffer, position);
    const std::optional<Fixed> value = fixed_in_text(column.form, text);
    if (!value)
        refuse_text(column, text);
    return *value;
}

void append_bound(std::string& fields, const Column& column, const Buffer& buffer, size_t position) {
    if (fixed_width(column.form) > 0)
        append_fixed(fields, column.form, bound_fixed(column, buffer, position));
    else if (buffer.lengths[position] == SQL_NULL_DATA)
        remote::append_null(fields);
    else
        append(fields, column, bound_text(column, buffer, position));
}

// What it returns lasts until the buffer is converted again.
remote::ColumnValues convert_column(const Column& column, Buffer& buffer, size_t rows) {
    const uint32_t width = fixed_width(column.form);
    if (width == 0) {
        buffer.converted.clear();
        for (size_t position = 0; position < rows; ++position)
            append_bound(buffer.converted, column, buffer, position);
        return {.values = buffer.converted};
    }
    buffer.converted.resize(rows * width);
    buffer.nulls.resize(rows);
    for (size_t position = 0; position < rows; ++position) {
        const Fixed value = bound_fixed(column, buffer, position);
        buffer.nulls[position] = value.is_null ? 1 : 0;
        store_fixed(&buffer.converted[position * width], width, value.bits);
    }
    return {width, buffer.nulls, buffer.converted};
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

// False if the block has a fault. It is then read row by row, so that the rows before the fault still arrive.
bool add_as_columns(Block& block, Task& task) {
    if (std::ranges::count(std::span(block.states).first(block.rows), SQL_ROW_ERROR) > 0)
        return false;
    std::vector<remote::ColumnValues> columns;
    try {
        for (Buffer& buffer : block.buffers)
            columns.push_back(convert_column(task.script->columns[columns.size()], buffer, block.rows));
    } catch (const pg::Error&) {
        return false;
    }
    task.batch.add_columns(columns, static_cast<uint32_t>(block.rows));
    task.fetched_rows += static_cast<int64>(block.rows);
    return true;
}

// Says whether more are wanted.
bool take_row(Task& task, std::string_view row) {
    task.batch.add_row(row);
    ++task.fetched_rows;
    return task.pass_on_rows();
}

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

int64 fetch_rows(const Handle& statement, Task& task, bool trusts_descriptions) {
    const std::vector<Column>& columns = task.script->columns;
    require_columns(result_width(statement), *task.script);
    Block block(statement, *task.script, trusts_descriptions);
    const int64 rows_before = task.fetched_rows;
    std::string row;
    std::string long_value(block.buffers.size() < columns.size() ? most_bound_bytes : 0, '\0');
    bool wants_more = true;
    while (wants_more && statement.check(SQLFetch(statement.get()))) {
        if (task.takes_columns && block.rows > 1 && add_as_columns(block, task)) {
            wants_more = task.pass_on_rows();
            continue;
        }
        for (size_t position = 0; wants_more && position < block.rows; ++position) {
            if (block.states[position] == SQL_ROW_ERROR)
                statement.check(SQL_ERROR);
            row.clear();
            for (size_t index = 0; index < columns.size(); ++index) {
                std::string_view value;
                if (index < block.buffers.size())
                    append_bound(row, columns[index], block.buffers[index], position);
                else if (read_whole(statement, static_cast<int>(index), columns[index], long_value, value))
                    append(row, columns[index], value);
                else
                    remote::append_null(row);
            }
            wants_more = take_row(task, row);
        }
    }
    return task.fetched_rows - rows_before;
}

int64 fetch_rows(MariaClient& client, size_t width, Task& task) {
    const Script& script = *task.script;
    require_columns(width, script);
    const int64 rows_before = task.fetched_rows;
    std::string row;
    for (;;) {
        const auto& values = client.next_row();
        if (values.empty())
            break;
        row.clear();
        for (size_t index = 0; index < script.columns.size(); ++index) {
            if (const MariaClient::Value& value = values[index])
                append(row, script.columns[index], *value);
            else
                remote::append_null(row);
        }
        if (!take_row(task, row))
            break;
    }
    return task.fetched_rows - rows_before;
}

} // namespace braid::odbc
