#include "pg/spi.h"

extern "C" {
#include <executor/spi.h>
}

namespace braid::pg {

Vec<TextRow> run_sql(Text sql, const Vec<Text>& parameters) {
    MemoryContext caller = CurrentMemoryContext;
    SPI_connect();
    Vec<Oid> types = parameters.map([](Text) -> Oid { return TEXTOID; });
    Vec<Datum> values = parameters.map([](Text text) { return text == nullptr ? Datum{} : CStringGetTextDatum(text); });
    const Vec<char> nulls = parameters.map([](Text text) { return text == nullptr ? 'n' : ' '; });
    const int status = SPI_execute_with_args(sql, types.size(), types.begin(), values.begin(), nulls.begin(), false, 0);
    if (status < 0)
        elog(ERROR, "could not run \"%s\": %s", sql, SPI_result_code_string(status));
    MemoryContextSwitchTo(caller);
    Vec<TextRow> rows;
    const SPITupleTable* table = SPI_tuptable;
    const uint64 row_count = table != nullptr ? table->numvals : 0;
    for (uint64 index = 0; index < row_count; ++index) {
        TextRow row;
        for (int column = 1; column <= table->tupdesc->natts; ++column)
            row.push(SPI_getvalue(table->vals[index], table->tupdesc, column));
        rows.push(std::move(row));
    }
    SPI_finish();
    return rows;
}

} // namespace braid::pg
