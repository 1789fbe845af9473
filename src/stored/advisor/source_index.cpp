// braid.create_source_index: lets the advisor's proposal of an index run on the hub, like its others.

#include "catalog/columns.h"
#include "catalog/declaration_syntax.h"
#include "catalog/options.h"
#include "catalog/source_kind.h"
#include "pg/result_rows.h"
#include "pg/spi.h"
#include "remote/traits.h"
#include "remote/writes.h"

extern "C" {
#include <foreign/foreign.h>
#include <storage/lmgr.h>
#include <tcop/utility.h>
}

BRAID_SQL_FUNCTION(braid_create_source_index) {
    using namespace braid;
    PreventCommandIfReadOnly("braid.create_source_index()");
    const Oid relid = PG_GETARG_OID(0);
    catalog::require_ownership(relid);
    LockRelationOid(relid, AccessShareLock);
    const catalog::RemoteTable* table = catalog::is_braid_table(relid) ? catalog::remote_table(relid) : nullptr;
    if (table == nullptr || table->query != nullptr || !catalog::kind_of(table->server).has_hub_catalogs)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("\"%s\" is not a foreign table for a table of a PostgreSQL source", get_rel_name(relid)));
    if (!catalog::option_flag(GetForeignTable(relid)->options, "updatable",
                              catalog::option_flag(GetForeignServer(table->server)->options, "updatable", true)))
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("foreign table \"%s\" is not updatable", get_rel_name(relid)));

    const remote::Endpoint endpoint{table->server, GetUserId()};
    const dialects::Dialect& dialect = remote::dialect_of(endpoint);
    const catalog::KeySyntax key = catalog::parse_key(pg::text_argument(fcinfo, 1));
    if (key.condition != nullptr)
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("an index is given as a list of columns"));
    const Vec<Text> columns = key.columns.map([&](Text name) {
        const AttrNumber number = get_attnum(relid, name);
        if (number <= 0)
            ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                    errmsg("column \"%s\" of relation \"%s\" does not exist", name, get_rel_name(relid)));
        return dialect.quoted(table->column_names[number - 1]);
    });
    remote::execute(endpoint,
                    {.sql = concat("CREATE INDEX ON ", dialect.qualified(table->schema_name, table->table_name), " (",
                                   join_text(columns, ", "), ")"),
                     .is_ddl = true},
                    remote::Purpose::housekeeping);
    pg::run_sql(concat("ANALYZE ", catalog::qualified_name(relid)));
    PG_RETURN_VOID();
}
