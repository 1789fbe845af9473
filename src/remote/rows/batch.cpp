#include "remote/rows/batch.h"

#include <algorithm>
#include <endian.h>

namespace braid::remote {
namespace {

inline void append_word(std::string& bytes, uint32_t word) {
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

inline void append_bytes(std::string& bytes, std::string_view more) {
    append_word(bytes, static_cast<uint32_t>(more.size()));
    bytes.append(more);
}

} // namespace

void append_field(std::string& fields, std::string_view bytes) {
    append_word(fields, htobe32(static_cast<uint32_t>(bytes.size())));
    fields.append(bytes);
}

void append_null(std::string& fields) {
    append_word(fields, UINT32_MAX);
}

void Batch::add_row(std::string_view row) {
    append_bytes(bytes, row);
    rows += 1;
    data_bytes += std::ssize(row);
}

void Batch::add_columns(std::span<const ColumnValues> columns, uint32_t row_count) {
    if (row_count == 0)
        return;
    append_word(bytes, BatchReader::columns_mark);
    append_word(bytes, row_count);
    append_word(bytes, static_cast<uint32_t>(columns.size()));
    for (const ColumnValues& column : columns) {
        append_word(bytes, column.width);
        append_bytes(bytes, column.nulls);
        append_bytes(bytes, column.values);
        data_bytes += std::ssize(column.nulls) + std::ssize(column.values);
    }
    rows += row_count;
}

void BatchReader::open_columns(std::span<ColumnValues> columns) {
    take_word(); // the mark
    rows_in_columns_ = take_word();
    const uint32_t count = take_word();
    std::ranges::fill(columns, ColumnValues{});
    for (uint32_t index = 0; index < count; ++index) {
        ColumnValues column{};
        column.width = take_word();
        column.nulls = take_bytes();
        column.values = take_bytes();
        if (index < columns.size())
            columns[index] = column;
    }
}

} // namespace braid::remote
