// The wrapper and the server braid_engine: tables in the storage of the embedded DuckDB.

#include <cmath>

#include "catalog/options.h"
#include "catalog/source_kind.h"
#include "dialects/duckdb.h"
#include "remote/questions.h"
#include "sources/duckdb/driver.h"
#include "sources/duckdb/scratch.h"
#include "sources/duckdb/settings.h"
#include "sources/duckdb/storage/tables.h"
#include "sources/kinds.h"
#include "sources/source_catalog.h"
#include "writer/writer.h"
#include "writer/writes.h"

namespace braid::duckdb {
namespace {

using namespace schema;

Text name_of(const catalog::RemoteTable& table) {
    return dialects::duckdb.qualified(table.schema_name, table.table_name);
}

Vec<SourceTable> describe(remote::Endpoint, const Selection&) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("cannot import tables from the engine"),
            errdetail("It holds only caches and summaries."), errhint("To read files, use braid.attach."));
}

void statistics(remote::Endpoint endpoint, const Vec<const catalog::RemoteTable*>& tables, StatisticsSink sink,
                void* argument) {
    for (int position = 0; position < tables.size(); ++position) {
        const Text count = concat("SELECT CAST(count(*) AS VARCHAR) FROM ", name_of(*tables[position]));
        sink(position, {.rows = strtod(remote::ask(endpoint, count, 1)[0][0], nullptr)}, argument);
    }
}

Sample sample(remote::Endpoint, const SampleRequest& request) {
    remote::Statement statement{.expected_rows = request.wanted_rows};
    Vec<Text> names;
    const Vec<catalog::Held> forms = catalog::held_columns(request.table->relid);
    for (const catalog::Column& column : request.columns) {
        const bool is_sealed = column.number <= forms.size() && forms[column.number - 1].form == catalog::Held::sealed;
        names.push(is_sealed ? "NULL" : dialects::duckdb.quoted(request.table->column_names[column.number - 1]));
        statement.columns.push({travel_type(column.type), column.typmod, column.name});
    }
    statement.sql = concat("SELECT ", names.empty() ? "1" : join_text(names, ", "), " FROM ");
    if (request.table->query != nullptr) { // whose rows are not counted beforehand, and have no rowid
        statement.sql.append(concat("(", request.table->query, ")"));
        return {statement, -1};
    }
    // In the table's order, from which ANALYZE learns which columns rise with it.
    statement.sql.append(psprintf("%s WHERE hash(rowid) %% %.0f = 0 ORDER BY rowid", name_of(*request.table),
                                  Max(std::floor(request.statistics.rows / request.wanted_rows), 1)));
    return {statement, request.statistics.rows};
}

constexpr catalog::Option own_options[] = {{"held_as", catalog::on_table}};

constexpr SourceCatalog source{describe, statistics, sample};

WriteAbilities abilities_at(Oid /*server*/) {
    return {.only_loads = true};
}

} // namespace

constinit const catalog::SourceKind kind{
    .wrapper_name = "braid_engine",
    .handler_name = "engine_handler",
    .client_name = "the engine",
    .driver = driver,
    .source_catalog = source,
    .write_abilities = abilities_at,
    .install = define_settings,
    .needs_user_mapping = false,
    .options = own_options,
    .dialect = &dialects::duckdb,
    .is_columnar = true,
    .common_server = engine_server,
    .engine = &offload_abilities,
    .own_storage = &own_storage,
};

} // namespace braid::duckdb

BRAID_SQL_FUNCTION(braid_engine_validator) {
    return braid::catalog::validate_options(braid::duckdb::kind, fcinfo);
}
