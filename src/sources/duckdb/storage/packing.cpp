// Rows are found again by their values. A row id may change between two statements, when DuckDB makes a checkpoint.

#include "sources/duckdb/storage/packing.h"

#include <algorithm>

#include "pg/guard.h"
#include "remote/questions.h"
#include "sources/duckdb/storage/edits.h"
#include "sources/duckdb/storage/own_connection.h"

namespace braid::duckdb {
namespace {

using remote::Endpoint;
using sources::PackedRows;
using sources::Slice;

// Compressed bytes, and values. Either takes about a fifth of a second.
constexpr int64 bytes_in_slice = int64{8} << 20, values_in_slice = 8'000'000;
constexpr int64 fewest_rows_in_slice = 2048;
constexpr int rows_in_sample = 100'000;

Text is_of_branch(const PackedRows& rows) {
    return psprintf("%s = %d", rows.table.column_names.back(), rows.branch);
}

// The greatest value of each of `count` equal parts. It is in hexadecimal, so that it stays a value in a statement.
Vec<Text> upper_bounds(Endpoint engine, const PackedRows& rows, int64 count) {
    const Text column = rows.table.column_names[rows.order[0]];
    const Text sql =
        psprintf(R"(
        SELECT hex(encode(CAST(max(value) AS VARCHAR))) FROM (
            SELECT value, ntile(%lld) OVER (ORDER BY value) AS part FROM (
                FROM (SELECT %s AS value FROM %s WHERE %s) WHERE value IS NOT NULL USING SAMPLE %d ROWS))
        GROUP BY part ORDER BY part)",
                 static_cast<long long>(count), column, rows.table.table, is_of_branch(rows), rows_in_sample);
    return remote::ask(engine, sql, 1).map([&](const pg::TextRow& row) {
        return concat("cast_to_type(decode(unhex('", row[0], "')), ", column, ")");
    });
}

// A value that fills several parts gets a slice for each. The first and the last range are open.
Vec<Text> ranges_of(Endpoint engine, const PackedRows& rows, int64 count) {
    const Text column = rows.table.column_names[rows.order[0]];
    const Vec<Text> bounds = upper_bounds(engine, rows, count);
    Vec<Text> ranges;
    for (int part = 0; part < bounds.size(); ++part) {
        const bool is_repeated = part > 0 && same_text(bounds[part - 1], bounds[part]);
        const Text above = part == 0 ? "true" : concat(column, is_repeated ? " >= " : " > ", bounds[part - 1]);
        ranges.push(part + 1 == bounds.size() ? above : concat(above, " AND ", column, " <= ", bounds[part]));
    }
    return ranges;
}

std::vector<Slice> slices_of(Endpoint engine, const PackedRows& rows, int64 bytes) {
    const pg::TextRow counts = pg::call([&] {
        const Text sql = concat("SELECT CAST(count(*) AS VARCHAR), CAST(count(*) FILTER (", is_of_branch(rows),
                                ") AS VARCHAR) FROM ", rows.table.table);
        return remote::ask(engine, sql, 2)[0];
    });
    const int64 bytes_in_row = bytes / (std::stoll(counts[0]) + 1) + 1;
    const int64 own_rows = std::stoll(counts[1]);
    const int64 most_rows = std::min(bytes_in_slice / bytes_in_row, values_in_slice / rows.table.columns.size());
    const int64 count = own_rows / std::max(most_rows, fewest_rows_in_slice) + 1;
    const int64 rows_in_slice = own_rows / count + 1;
    if (rows.order.empty())
        return std::vector<Slice>(count, {"true", rows_in_slice});
    std::vector<Slice> slices;
    for (const Text range : pg::call([&] { return ranges_of(engine, rows, count); }))
        slices.push_back({range, 2 * rows_in_slice}); // the bounds come of a sample
    return slices;
}

// A limit alone would take any rows. Numbering them has one thread read the table from its start.
Text query_for(const PackedRows& rows, const Slice& slice) {
    const Text count = psprintf(INT64_FORMAT, slice.most_rows);
    return concat("FROM ", rows.table.table, " WHERE ", is_of_branch(rows), " AND ", slice.condition.c_str(),
                  " QUALIFY row_number() OVER () <= ", count, " LIMIT ", count);
}

// Its input is the table `moved`.
Text removal_of_moved(const PackedRows& rows) {
    const remote::LoadTarget& table = rows.table;
    Vec<Text> outputs;
    for (const Text name :
         rows.has_key ? rows.key.map([&](int column) { return table.column_names[column]; }) : table.column_names)
        outputs.push(psprintf("%s AS c%d", name, outputs.size() + 1));
    outputs.push(psprintf("1 AS c%d", outputs.size() + 1));
    const Text input = concat("(SELECT ", join_text(outputs, ", "), " FROM moved)");
    return rows.has_key ? removal_of_keys(table, rows.key, input) : removal_of_copies(table, input);
}

void move_to_end(Endpoint engine, const PackedRows& rows, const Slice& slice) {
    pg::call([&] {
        const auto execute = [&](Text sql) {
            return remote::execute(engine, {.sql = sql}, remote::Purpose::housekeeping);
        };
        const Text table = rows.table.table;
        execute(concat("CREATE TEMPORARY TABLE moved AS ", query_for(rows, slice)));
        const int64 removed = execute(removal_of_moved(rows));
        const Vec<Text> order = rows.order.map([&](int column) { return rows.table.column_names[column]; });
        const int64 added = execute(
            concat("INSERT INTO ", table, " FROM moved", order.empty() ? "" : " ORDER BY ", join_text(order, ", ")));
        if (added != removed)
            ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION), errmsg("the engine holds two rows under one key"));
        execute("DROP TABLE moved");
    });
}

void free_blocks() {
    OwnConnection().write_unless_in_conflict("CHECKPOINT");
}

} // namespace

constinit const sources::Packing packing{slices_of, move_to_end, free_blocks};

} // namespace braid::duckdb
