// braid.lineage.

#include "catalog/lineage.h"

#include "catalog/tables.h"
#include "pg/result_rows.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid {
namespace {

Vec<Text> remote_names(const catalog::Origin& origin) {
    if (!catalog::is_braid_table(origin.relid))
        return {nullptr, nullptr, nullptr, nullptr};
    const catalog::RemoteTable* table = catalog::remote_table(origin.relid);
    const bool is_named = table->query == nullptr;
    return {GetForeignServer(table->server)->servername, is_named ? table->schema_name : nullptr,
            is_named ? table->table_name : nullptr, table->column_names[origin.column - 1]};
}

void list_lineage(Oid relid, pg::ResultRows rows) {
    if (Text name = catalog::qualified_name(relid); !catalog::has_rows(relid))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("%s is not a table or view", name));
    const Vec<Vec<catalog::Origin>> origins = catalog::origins_of(relid);
    for (const catalog::Column& column : catalog::columns_of(relid)) {
        for (const catalog::Origin& origin : origins[column.number - 1])
            rows.add(Vec<Text>{column.name, pg::relation_value(origin.relid),
                               get_attname(origin.relid, origin.column, false), origin.is_copy ? "t" : "f"} +
                     remote_names(origin));
        if (origins[column.number - 1].empty())
            rows.add({column.name, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr});
    }
}

} // namespace
} // namespace braid

BRAID_SQL_FUNCTION(braid_lineage) {
    braid::list_lineage(PG_GETARG_OID(0), braid::pg::ResultRows(fcinfo));
    PG_RETURN_VOID();
}
