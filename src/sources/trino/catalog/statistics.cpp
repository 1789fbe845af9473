// What Trino's connectors know of their tables, and samples of those.

#include "dialects/trino.h"
#include "pg/subtransaction.h"
#include "sources/trino/catalog/catalog.h"

namespace braid::schema::trino {
namespace {

// The columns of SHOW STATS. Its last row names no column, and has the row count.
enum Field { column, bytes, distinct, nulls, rows, lowest, highest, width };

constexpr double fixed_width = 8, row_overhead = 28;

double number(Text text, double otherwise) {
    return text == nullptr ? otherwise : strtod(text, nullptr);
}

Text name_of(const catalog::RemoteTable& table) {
    return table.query != nullptr ? concat("(", table.query, "\n)")
                                  : dialects::trino.qualified(table.schema_name, table.table_name);
}

TableStatistics read_statistics(const Vec<pg::TextRow>& answer) {
    TableStatistics found{number(answer.back()[rows], -1)};
    if (found.rows <= 0) // a connector that keeps no count may report zero
        return {};
    double row_bytes = row_overhead;
    for (const pg::TextRow& row : answer) {
        if (row[column] == nullptr)
            continue;
        const double average = number(row[bytes], 0) / found.rows, values = number(row[distinct], 0);
        row_bytes += average > 0 ? average : fixed_width;
        if (row[distinct] != nullptr)
            found.columns.push({.name = row[column],
                                .null_fraction = number(row[nulls], 0),
                                .width = static_cast<int>(average),
                                .distinct = values > found.rows / 10 ? -Min(values / found.rows, 1) : values,
                                .histogram = row[lowest] != nullptr && row[highest] != nullptr
                                                 ? Vec<Text>{row[lowest], row[highest]}
                                                 : Vec<Text>()});
    }
    found.pages = found.rows * row_bytes / BLCKSZ + 1;
    return found;
}

} // namespace

void statistics(remote::Endpoint endpoint, const Vec<const catalog::RemoteTable*>& tables, StatisticsSink sink,
                void* argument) {
    for (int position = 0; position < tables.size(); ++position) {
        Vec<pg::TextRow> answer;
        ErrorData* error = pg::attempt(
            [&] { answer = remote::ask(endpoint, concat("SHOW STATS FOR ", name_of(*tables[position])), width); });
        if (error != nullptr && ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_CONNECTION_EXCEPTION)
            ReThrowError(error);
        if (!answer.empty()) // one table that cannot be read does not stop an import
            sink(position, read_statistics(answer), argument);
    }
}

// SYSTEM takes or skips whole splits, of which a table may have only one, so it is used only when asked for.
Sample sample(remote::Endpoint endpoint, const SampleRequest& request) {
    const catalog::RemoteTable& table = *request.table;
    Sample sample{.statement = {.sql = table.query, .expected_rows = request.wanted_rows}, .source_rows = -1};
    Vec<Text> outputs;
    for (const catalog::Column& column : request.columns) {
        outputs.push(dialects::trino.quoted(table.column_names[column.number - 1]));
        int32 typmod = column.typmod;
        sample.statement.columns.push(
            {getBaseTypeAndTypmod(column.type, &typmod), typmod,
             psprintf("column \"%s\" of foreign table \"%s\"", column.name, get_rel_name(table.relid))});
    }
    sample.statement.is_verbatim = table.query != nullptr && !table.query_wrap;
    if (sample.statement.is_verbatim)
        return sample;

    const Text name = name_of(table);
    Text clause = "";
    if (!same_text(request.method, "off")) {
        const double count =
            request.statistics.rows >= 0
                ? request.statistics.rows
                : number(remote::ask(endpoint, concat("SELECT count(*) FROM ", name, " t"), 1)[0][0], 0);
        if (count > request.wanted_rows) {
            sample.source_rows = count;
            clause = psprintf(" TABLESAMPLE %s (%.10e)", same_text(request.method, "system") ? "SYSTEM" : "BERNOULLI",
                              100 * request.wanted_rows / count);
        }
    }
    sample.statement.sql = concat("SELECT ", outputs.empty() ? "NULL" : join_text(outputs, ", "), " FROM ");
    sample.statement.add_table(
        {.relid = table.relid,
         .sql = name,
         .columns = request.columns.map([](const catalog::Column& column) { return column.number; }),
         .is_subquery = table.query != nullptr});
    sample.statement.sql.append(concat(" t", clause));
    return sample;
}

} // namespace braid::schema::trino
