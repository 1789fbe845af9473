#include "sources/duckdb/storage/tables.h"

#include <unistd.h>

#include "dialects/duckdb.h"
#include "remote/threads/channel.h"
#include "sources/duckdb/settings.h"
#include "sources/duckdb/storage/edits.h"
#include "sources/duckdb/storage/fitting.h"
#include "sources/duckdb/storage/load.h"
#include "sources/duckdb/storage/own_connection.h"
#include "sources/duckdb/storage/packing.h"
#include "sources/duckdb/values.h"

namespace braid::duckdb {
namespace {

bool is_in_use() {
    return pg::entry([] { return access((configured_directory() + '/' + protocol::storage_name).c_str(), F_OK) == 0; });
}

Vec<Text> table_names() {
    return pg::entry([] {
        Vec<Text> names;
        for (const std::vector<std::string>& row : OwnConnection().ask("SELECT table_name FROM duckdb_tables()", 1))
            pg::call([&] { names.push(pstrdup(row[0].c_str())); });
        return names;
    });
}

// Only a checkpoint frees their blocks.
void drop(const Vec<Text>& names) {
    pg::entry([&] {
        OwnConnection engine;
        for (const Text name : names)
            engine.write_unless_in_conflict(std::string("DROP TABLE IF EXISTS ") + name);
        engine.write_unless_in_conflict("CHECKPOINT");
    });
}

void create(Text name, const Vec<remote::ResultColumn>& columns) {
    Vec<Text> outputs;
    for (const remote::ResultColumn& column : columns)
        outputs.push(psprintf("c%d AS %s", outputs.size() + 1, dialects::duckdb.quoted(column.name)));
    const Text sql = concat("CREATE TABLE ", name, " AS SELECT ", join_text(outputs, ", "), " FROM braid_input(0)");
    pg::entry([&] {
        OwnConnection engine;
        engine.send({.sql = remote::to_utf8(sql), .inputs = {InputWriter(columns).take()}, .writes = true});
        engine.finish();
    });
}

int64 size_of(Text name) {
    const Text sql = psprintf(R"(
        SELECT CAST(count(DISTINCT block) * (SELECT max(block_size) FROM pragma_database_size()) AS VARCHAR)
        FROM pragma_storage_info('%s'), unnest(list_append(additional_block_ids, block_id)) blocks(block)
        WHERE block >= 0)",
                              name);
    return pg::entry([&] { return std::stoll(OwnConnection().ask(sql, 1)[0][0]); });
}

} // namespace

constinit const sources::OwnStorage own_storage{
    .is_in_use = is_in_use,
    .load = load_table,
    .table_names = table_names,
    .drop = drop,
    .bytes_of = size_of,
    .first_form = first_form,
    .real_columns = real_columns,
    .create = create,
    .try_to_hold = try_to_hold,
    .edits = &row_edits,
    .packing = &packing,
};

} // namespace braid::duckdb
