#include "sources/postgres/held_snapshots.h"

#include "sources/postgres/results.h"

extern "C" {
#include <port/pg_bswap.h>
}

namespace braid::libpq {
namespace {

constexpr const char* current_snapshot = "pg_catalog.txid_current_snapshot()::pg_catalog.text";

std::string setting_for(const std::string& name) {
    return literal("braid_read." + name);
}

std::string_view take_bytes(std::string_view& record, size_t count) {
    if (record.size() < count)
        throw pg::Error(ERRCODE_INVALID_BINARY_REPRESENTATION, "source sent a malformed row");
    const std::string_view bytes = record.substr(0, count);
    record.remove_prefix(count);
    return bytes;
}

uint32 take_number(std::string_view& record) {
    uint32 number = 0;
    memcpy(&number, take_bytes(record, sizeof number).data(), sizeof number);
    return pg_ntoh32(number);
}

// record_send writes the number of fields, and then the type, the length and the bytes of each.
std::string unpacked(std::string_view record, const Work& work) {
    constexpr uint32 null_length = PG_UINT32_MAX;
    std::string row;
    const uint32 width = take_number(record);
    for (uint32 index = 0; index < width; ++index) {
        const Oid type = take_number(record);
        const uint32 length = take_number(record);
        if (std::optional<pg::Error> mismatch = mismatch_of(type, index, work))
            throw pg::Error(*mismatch);
        if (length == null_length)
            remote::append_null(row);
        else
            remote::append_field(row, take_bytes(record, length));
    }
    return row;
}

} // namespace

// The snapshot that is noted is no later than the cursor's. If a read's own equals it, so does the cursor's.
void hold_snapshot(Source& source, const std::string& name) {
    source.outdated_snapshots.erase(name);
    source.pipeline.run_vital("SELECT pg_catalog.set_config(" + setting_for(name) + ", " + current_snapshot +
                              ", true)");
    source.pipeline.run_vital("DECLARE " + name +
                              " NO SCROLL CURSOR FOR"
                              " SELECT pg_catalog.ts_rewrite('any', pg_catalog.current_setting('braid_read.query'))"
                              " FROM (SELECT pg_catalog.generate_series(1, 2147483647)) turns");
}

void release_snapshot(Source& source, const std::string& name) {
    source.pipeline.run_vital("CLOSE " + name);
}

void read_in_held_snapshot(Source& source, const std::string& name, const std::string& sql, const Handler& on_result,
                           const Handler& on_rows) {
    // ts_rewrite wants pairs of tsquery, and gets none.
    const std::string rows = "SELECT string_agg(encode(record_send(ROW(r.*)), 'base64'), ',') FROM (" + sql + "\n) r";
    const std::string gather = "SELECT NULL::tsquery, NULL::tsquery WHERE set_config('braid_read.rows', coalesce((" +
                               rows + "), ''), true) IS NULL";
    const Parameters query{{InvalidOid}, {gather}};
    source.pipeline.run({"SELECT FROM set_config('braid_read.query', $1, true)", on_result, Keep::always, &query});
    source.pipeline.run({"MOVE " + name, on_result, Keep::always});
    source.pipeline.run(
        {.sql = "SELECT decode(unnest(string_to_array(current_setting('braid_read.rows'), ',')), 'base64')",
         .handler = on_rows,
         .keep = Keep::always,
         .has_text_results = false,
         .streams = true});
    source.pipeline.run({"SELECT set_config('braid_read.rows', '', true)", on_result, Keep::always});
}

void add_packed_rows(const PGresult* result, const Work& work, remote::Request& request) {
    for (int row = 0; row < PQntuples(result); ++row)
        request.add_row(unpacked({PQgetvalue(result, row, 0), static_cast<size_t>(PQgetlength(result, row, 0))}, work));
}

std::string is_still_current(const std::string& name) {
    return std::string(current_snapshot) + " = pg_catalog.current_setting(" + setting_for(name) + ")";
}

} // namespace braid::libpq
