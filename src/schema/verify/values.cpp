// Stored values against their columns' types. SQLite keeps anything in any column, and a TINYINT(1) may hold 2.

#include "catalog/options.h"
#include "catalog/source_kind.h"
#include "catalog/tables.h"
#include "remote/traits.h"
#include "schema/import/hub_types.h"
#include "schema/verify/checks.h"

namespace braid::verifying {
namespace {

// The call of random() makes every row come to the hub as it is.
void fetch(Oid relid, const Vec<catalog::Column>& columns) {
    const Vec<Text> names = columns.map([](const catalog::Column& column) { return quote_identifier(column.name); });
    pg::run_sql(concat("SELECT count(pg_column_size(ROW(", join_text(names, ", "), ", random()))) FROM ONLY ",
                       catalog::qualified_name(relid)));
}

// Null if all can be read, or if something else is wrong, which the other checks report.
Text unreadable_value(Oid relid, const Vec<catalog::Column>& columns) {
    ErrorData* error = pg::attempt([&] { fetch(relid, columns); }, pg::OnSuccess::undo);
    if (error == nullptr)
        return nullptr;
    const int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);
    if (category == ERRCODE_CONNECTION_EXCEPTION)
        ReThrowError(error);
    if (category == ERRCODE_DATA_EXCEPTION || error->sqlerrcode == ERRCODE_FDW_INVALID_DATA_TYPE)
        return error->message;
    return nullptr;
}

} // namespace

void check_values(Oid relid, Report& report) {
    if (!catalog::is_braid_table(relid))
        return;
    // A query that is sent unchanged may be a procedure with effects.
    const catalog::RemoteTable* table = catalog::remote_table(relid);
    if (!catalog::kind_of(table->server).may_hold_mistyped_values || (table->query != nullptr && !table->query_wrap))
        return;
    if (remote::dialect_of({table->server, GetUserId()}).is_postgres)
        return;
    const Vec<catalog::Column> columns = catalog::columns_of(relid);
    if (columns.empty() || unreadable_value(relid, columns) == nullptr)
        return;
    for (const catalog::Column& column : columns)
        if (const Text problem = unreadable_value(relid, {column}))
            report.add(relid, "value",
                       concat(quote_identifier(column.name), " ", schema::type_sql({column.type, column.typmod})),
                       problem);
}

} // namespace braid::verifying
