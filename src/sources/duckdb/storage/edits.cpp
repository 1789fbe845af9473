#include "sources/duckdb/storage/edits.h"

#include "pg/types.h"

namespace braid::duckdb {
namespace {

using remote::LoadTarget;
using sources::RowEdit;

constexpr Text sent_rows = "braid_input(0)";

// The key's columns stand in the input from the position `first` on.
Text with_same_key(const LoadTarget& table, const Vec<int>& key, int first) {
    Vec<Text> tests;
    for (const int column : key)
        tests.push(psprintf("kept.%s = given.c%d", table.column_names[column], first + tests.size() + 1));
    return join_text(tests, " AND ");
}

Vec<remote::ResultColumn> columns_at(const LoadTarget& table, const Vec<int>& positions) {
    return positions.map([&](int column) { return table.columns[column]; });
}

LoadTarget removing_keys(const LoadTarget& table, const Vec<int>& key) {
    return {.columns = columns_at(table, key), .statement = removal_of_keys(table, key, sent_rows)};
}

// '1 day' and '24 hours' are equal, and not the same.
Text identity_of(Text value, const remote::ResultColumn& column) {
    return pg::base_type(column.type) == INTERVALOID ? concat("CAST(", value, " AS VARCHAR)") : value;
}

LoadTarget removing_copies(const LoadTarget& table) {
    LoadTarget edit{.columns = table.columns, .statement = removal_of_copies(table, sent_rows)};
    edit.columns.push({INT8OID, -1, nullptr});
    return edit;
}

LoadTarget setting_aside(const LoadTarget& table, const Vec<int>& key) {
    const int width = table.columns.size();
    LoadTarget edit{.columns = table.columns};
    Vec<Text> values;
    for (int column = 0; column < width; ++column) {
        edit.columns.push({BOOLOID, -1, nullptr});
        values.push(psprintf("CASE WHEN given.c%d THEN kept.%s ELSE given.c%d END", width + column + 1,
                             table.column_names[column], column + 1));
    }
    edit.columns.append(columns_at(table, key));
    edit.statement = concat("INSERT INTO set_aside SELECT ", join_text(values, ", "), " FROM ", table.table,
                            " kept JOIN braid_input(0) given ON ", with_same_key(table, key, 2 * width));
    return edit;
}

LoadTarget target(RowEdit edit, const LoadTarget& table, const Vec<int>& key) {
    if (edit == RowEdit::remove_keys)
        return removing_keys(table, key);
    return edit == RowEdit::remove_copies ? removing_copies(table) : setting_aside(table, key);
}

Text make_room(const LoadTarget& table) {
    return concat("CREATE TEMPORARY TABLE set_aside AS SELECT * FROM ", table.table, " LIMIT 0");
}

Vec<Text> take_back(const LoadTarget& table) {
    return {concat("INSERT INTO ", table.table, " SELECT * FROM set_aside"), "DROP TABLE set_aside"};
}

} // namespace

Text removal_of_keys(const LoadTarget& table, const Vec<int>& key, Text input) {
    return concat("DELETE FROM ", table.table, " kept USING ", input, " given WHERE ", with_same_key(table, key, 0));
}

// Rows of the input may be identical too, if they come of different rows of a source. The oldest copies go.
Text removal_of_copies(const LoadTarget& table, Text input) {
    Vec<Text> given;
    Vec<Text> tests;
    for (int column = 0; column < table.columns.size(); ++column) {
        const Text kept = identity_of(concat("kept.", table.column_names[column]), table.columns[column]);
        given.push(psprintf("%s AS v%d", identity_of(psprintf("c%d", column + 1), table.columns[column]), column));
        tests.push(psprintf("%s IS NOT DISTINCT FROM given.v%d", kept, column));
    }
    return psprintf(R"(
        DELETE FROM %s WHERE rowid IN (
            SELECT kept.rowid FROM %s kept JOIN (
                SELECT *, row_number() OVER () AS id
                FROM (SELECT %s, sum(c%d) AS copies FROM %s GROUP BY ALL)) given ON %s
            QUALIFY row_number() OVER (PARTITION BY given.id ORDER BY kept.rowid) <= given.copies))",
                    table.table, table.table, join_text(given, ", "), table.columns.size() + 1, input,
                    join_text(tests, " AND "));
}

constinit const sources::RowEdits row_edits{target, make_room, take_back};

} // namespace braid::duckdb
