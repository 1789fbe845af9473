// Moves a server between postgres_fdw and braid_postgres. Only the server's row names the wrapper, so its mappings
// and tables keep their identity, and with it their views, grants and partitions.

#include "catalog/columns.h"
#include "catalog/declaration_store.h"
#include "catalog/declaration_text.h"
#include "catalog/options.h"
#include "catalog/privileges.h"
#include "catalog/source_kind.h"
#include "catalog/system_scan.h"
#include "pg/result_rows.h"
#include "pg/spi.h"
#include "pg/subtransaction.h"
#include "schema/preload.h"

extern "C" {
#include <access/reloptions.h>
#include <catalog/dependency.h>
#include <catalog/indexing.h>
#include <catalog/pg_foreign_data_wrapper_d.h>
#include <catalog/pg_foreign_server.h>
#include <catalog/pg_foreign_table_d.h>
#include <catalog/pg_user_mapping.h>
#include <commands/defrem.h>
#include <commands/tablecmds.h>
#include <foreign/foreign.h>
#include <tcop/utility.h>
#include <utils/acl.h>
#include <utils/inval.h>
#include <utils/syscache.h>
}

namespace braid {
namespace {

const catalog::SourceKind& replacing_kind() {
    for (const catalog::SourceKind* kind : catalog::all_kinds())
        if (kind->replaces_postgres_fdw)
            return *kind;
    elog(ERROR, "no wrapper replaces postgres_fdw");
}

void validate(const ForeignDataWrapper* wrapper, Oid catalog, List* options) {
    transformGenericOptions(catalog, PointerGetDatum(nullptr), options, wrapper->fdwvalidator);
}

void validate_mappings(const ForeignServer* server, const ForeignDataWrapper* wrapper) {
    catalog::scan_catalog(UserMappingRelationId, [&](HeapTuple tuple, Relation mappings) {
        bool is_null = false;
        const Datum options = heap_getattr(tuple, Anum_pg_user_mapping_umoptions, RelationGetDescr(mappings), &is_null);
        if (catalog::form_of<FormData_pg_user_mapping>(tuple).umserver == server->serverid && !is_null)
            validate(wrapper, UserMappingRelationId, untransformRelOptions(options));
    });
}

// Checks that the caller may do it, and waits until no other session uses the server's tables.
Vec<Oid> lock_tables(const ForeignServer* server, const ForeignDataWrapper* wrapper) {
    if (!has_privs_of_role(GetUserId(), server->owner))
        aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_FOREIGN_SERVER, server->servername);
    catalog::require_wrapper_usage(wrapper->fdwname);
    Vec<Oid> tables = catalog::tables_of(server->serverid);
    for (const Oid relid : tables) {
        catalog::require_ownership(relid);
        Relation table = table_open(relid, AccessExclusiveLock);
        CheckTableNotInUse(table, "change the wrapper of");
        table_close(table, NoLock);
        CacheInvalidateRelcacheByRelid(relid); // it holds the wrapper's callbacks
    }
    return tables;
}

void set_wrapper(const ForeignServer* server, const ForeignDataWrapper* wrapper) {
    validate(wrapper, ForeignServerRelationId, GetForeignServer(server->serverid)->options);
    validate_mappings(server, wrapper);
    Relation servers = table_open(ForeignServerRelationId, RowExclusiveLock);
    HeapTuple tuple = SearchSysCacheCopy1(FOREIGNSERVEROID, ObjectIdGetDatum(server->serverid));
    reinterpret_cast<Form_pg_foreign_server>(GETSTRUCT(tuple))->srvfdw = wrapper->fdwid;
    CatalogTupleUpdate(servers, &tuple->t_self, tuple);
    table_close(servers, RowExclusiveLock);
    changeDependencyFor(ForeignServerRelationId, server->serverid, ForeignDataWrapperRelationId, server->fdwid,
                        wrapper->fdwid);
    CommandCounterIncrement();
}

void convert(const ForeignServer* server) {
    const ForeignDataWrapper* old = GetForeignDataWrapper(server->fdwid);
    if (!OidIsValid(old->fdwhandler) || !same_text(get_func_name(old->fdwhandler), "postgres_fdw_handler"))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("server \"%s\" uses %s, not postgres_fdw", server->servername, old->fdwname));
    const ForeignDataWrapper* wrapper = GetForeignDataWrapperByName(replacing_kind().wrapper_name, false);
    const Vec<Oid> tables = lock_tables(server, wrapper);
    set_wrapper(server, wrapper);
    for (const Oid relid : tables)
        if (List* declared = catalog::label_of(relid)) {
            catalog::set_label(relid, NIL);
            catalog::store_options(relid, list_concat(catalog::stored_options(relid), declared));
        }
}

// The options that postgres_fdw accepts. The others only tune Braid, and go with a notice.
List* accepted_options(const ForeignDataWrapper* wrapper, Oid catalog, List* options, Text owner) {
    return list_from(vec_of<DefElem>(options).where([&](DefElem* option) {
        const ErrorData* error = pg::attempt([&] { validate(wrapper, catalog, list_of(option)); });
        if (error != nullptr && error->sqlerrcode == ERRCODE_FDW_INVALID_OPTION_NAME &&
            !catalog::is_connection_option(replacing_kind(), option->defname)) {
            ereport(NOTICE, errmsg("dropping option %s of \"%s\"", catalog::options_as_sql(list_of(option)), owner));
            return false;
        }
        return true;
    }));
}

// Keys move into the label, where those of any other wrapper's table are kept.
void revert_table(Oid relid, const ForeignDataWrapper* wrapper) {
    List* options = catalog::with_option(catalog::stored_options(relid), "source_indexes", nullptr);
    for (Text option : {"query", "partition_predicate"})
        if (catalog::option_text(options, option) != nullptr)
            ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("cannot move foreign table %s to postgres_fdw", catalog::qualified_name(relid)),
                    errdetail("Without its option \"%s\" it would hold other rows.", option),
                    errhint("Drop the option or the table first."));
    List* declared = NIL;
    for (Text option : catalog::declarable_options) {
        declared = catalog::with_option(declared, option, catalog::option_text(options, option));
        options = catalog::with_option(options, option, nullptr);
    }
    options = accepted_options(wrapper, ForeignTableRelationId, options, get_rel_name(relid));
    validate(wrapper, ForeignTableRelationId, options);
    catalog::store_options(relid, options);
    catalog::set_label(relid, declared);
}

void revert(const ForeignServer* server) {
    if (catalog::find_kind(server->serverid) != &replacing_kind())
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("server \"%s\" uses %s, not %s", server->servername,
                       GetForeignDataWrapper(server->fdwid)->fdwname, replacing_kind().wrapper_name));
    const ForeignDataWrapper* wrapper = GetForeignDataWrapperByName("postgres_fdw", true);
    if (wrapper == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("postgres_fdw is not installed in this database"),
                errhint("Run CREATE EXTENSION postgres_fdw first."));
    for (const Oid relid : lock_tables(server, wrapper))
        revert_table(relid, wrapper);
    List* kept = accepted_options(wrapper, ForeignServerRelationId, server->options, server->servername);
    Vec<Text> drops;
    for (DefElem* option : each<DefElem>(server->options))
        if (!list_member_ptr(kept, option))
            drops.push(concat("DROP ", quote_identifier(option->defname)));
    if (!drops.empty())
        pg::run_sql(
            concat("ALTER SERVER ", quote_identifier(server->servername), " OPTIONS (", join_text(drops, ", "), ")"));
    set_wrapper(server, wrapper);
}

const ForeignServer* named_server(FunctionCallInfo call) {
    pg::require_argument(call, 0, "name");
    PreventCommandIfReadOnly("a change of wrapper");
    return GetForeignServerByName(pg::text_argument(call, 0), false);
}

} // namespace
} // namespace braid

BRAID_SQL_FUNCTION(braid_convert_server) {
    braid::convert(braid::named_server(fcinfo));
    braid::advise_preloading();
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_revert_server) {
    braid::revert(braid::named_server(fcinfo));
    PG_RETURN_VOID();
}
