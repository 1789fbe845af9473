// The SQL functions that create, change and drop summaries and caches.

#include <cmath>

#include "catalog/declaration_syntax.h"
#include "catalog/declaration_text.h"
#include "catalog/privileges.h"
#include "pg/arrays.h"
#include "pg/result_rows.h"
#include "pg/subtransaction.h"
#include "query/partitions.h"
#include "stored/catalog/activity.h"
#include "stored/catalog/in_engine.h"
#include "stored/catalog/registry.h"
#include "stored/live/branches.h"
#include "stored/live/setup.h"
#include "stored/loading/conditions.h"
#include "stored/loading/indexes.h"
#include "stored/loading/refresh.h"
#include "stored/loading/source_types.h"
#include "stored/loading/storage.h"
#include "stored/loading/summary_query.h"
#include "stored/loading/sweep.h"
#include "stored/matching/repeatable_reads.h"

extern "C" {
#include <access/xact.h>
#include <common/hashfn.h>
#include <foreign/foreign.h>
#include <storage/lmgr.h>
#include <tcop/utility.h>
#include <utils/acl.h>
#include <utils/fmgrprotos.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

// The arguments that braid.create_summary and braid.create_cache share, then those of the latter alone.
enum Argument {
    name_argument,
    source_argument,
    max_staleness_argument,
    server_argument,
    schema_argument,
    indexes_argument,
    table_options_argument,
    refresh_every_argument,
    first_refresh_argument,
    frozen_argument,
    mode_argument,
    incremental_key_argument,
    add_newer_rows_argument
};

[[noreturn]] void reject(Text message, Text hint) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", message), errhint("%s", hint));
}

void require_writing(Text function) {
    PreventCommandDuringRecovery(function);
    PreventCommandIfReadOnly(function);
    PreventCommandIfParallelMode(function);
}

// Null for NULL and for nothing but spaces.
Text given_text(FunctionCallInfo call, int index) {
    const Text text = pg::text_argument(call, index);
    return text == nullptr || text[strspn(text, " \t\r\n")] == '\0' ? nullptr : text;
}

int64 microseconds(FunctionCallInfo fcinfo, int index, Text name, bool may_be_zero) {
    constexpr double longest = 1000 * DAYS_PER_YEAR * SECS_PER_DAY;
    const double seconds =
        DatumGetFloat8(DirectFunctionCall2(interval_part, CStringGetTextDatum("epoch"), PG_GETARG_DATUM(index)));
    if (seconds < 0 || (seconds == 0 && !may_be_zero))
        reject(concat(name, " must be greater than zero"), "Give an interval such as '1 hour'.");
    return static_cast<int64>(ceil(Min(seconds, longest) * USECS_PER_SEC));
}

TimestampTz instant(FunctionCallInfo fcinfo, int index) {
    if (TIMESTAMP_NOT_FINITE(PG_GETARG_TIMESTAMPTZ(index)))
        reject("first_refresh must be finite", "Give a time such as 'tomorrow 03:00'.");
    return PG_GETARG_TIMESTAMPTZ(index);
}

// ARRAY['a', 'a, b'], '{a, "a, b"}' and '(a); (a, b)' all mean the same.
Text indexes_in(FunctionCallInfo fcinfo) {
    if (PG_ARGISNULL(indexes_argument))
        return nullptr;
    const Oid type = get_fn_expr_argtype(fcinfo->flinfo, indexes_argument);
    if (type != TEXTOID && type != TEXTARRAYOID)
        reject("indexes must be text or text[]", "Give each index as a list of columns: ARRAY['a', 'a, b'].");
    const Text text = type == TEXTOID ? given_text(fcinfo, indexes_argument) : nullptr;
    if (type == TEXTOID && (text == nullptr || text[strspn(text, " \t\r\n")] != '{'))
        return text;
    const Vec<Text> items = text != nullptr ? pg::texts_in(text) : pg::texts_in(PG_GETARG_DATUM(indexes_argument));
    return join_text(items.where([](Text item) { return item != nullptr; }), "\n; ");
}

const Entry* find(Text name) {
    const Entry* found = nullptr;
    for (const Entry& entry : all_entries())
        if (same_text(entry.name, name) && (found == nullptr || catalog::is_own(entry.relid)))
            found = &entry;
    return found;
}

const Entry& own_entry(Text name) {
    const Entry* entry = find(name);
    if (entry == nullptr || !OidIsValid(catalog::owner_of(entry->relid)))
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("stored result \"%s\" does not exist", name),
                errhint("The view braid.stored lists yours."));
    if (!catalog::is_own(entry->relid))
        ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                errmsg("must be owner of %s \"%s\"", entry->noun(), name));
    return *entry;
}

enum class Tables { unread, read };

// Waits for other changes of the result to end, and returns its definition as it is then.
Definition own_result(FunctionCallInfo call, Text function, Tables tables) {
    require_writing(function);
    pg::require_argument(call, name_argument, "name");
    const Text name = pg::text_argument(call, name_argument);
    for (;;) {
        const Entry& entry = own_entry(name);
        // A rename locks its table and then the result, so this keeps to the same order.
        if (tables == Tables::read) {
            pg::attempt([&] { meaning_of(entry, catalog::owner_of(entry.relid)); });
            if (!is_same_definition(entry, own_entry(name)))
                continue;
        }
        lock_changes(entry.relid);
        // A refresh that follows new columns moves the result to another table.
        if (const Entry* locked = entry_for(entry.relid))
            return *locked;
    }
}

bool is_mode(Text mode, Text name) {
    return mode != nullptr && pg_strcasecmp(mode, name) == 0;
}

// Until the extension is updated, braid.create_summary has none.
Text mode_in(FunctionCallInfo call) {
    return call->nargs > mode_argument ? given_text(call, mode_argument) : nullptr;
}

void check_schedule(const Definition& definition) {
    if (definition.is_live && (definition.refresh_every != 0 || definition.first_refresh != 0))
        reject(concat("a live ", definition.noun(), " has no schedule"), "Leave out refresh_every and first_refresh.");
}

// A live result is in the engine.
Text server_for(FunctionCallInfo call, const Definition& definition) {
    const Text server = given_text(call, server_argument);
    if (!definition.is_live)
        return server;
    check_schedule(definition);
    if (given_text(call, frozen_argument) != nullptr || definition.incremental_key != nullptr)
        reject(concat("a live ", definition.noun(), " follows all its rows"), "Leave out frozen and incremental_key.");
    if (server != nullptr && !is_engine(get_foreign_server_oid(server, false)))
        reject(concat("a live ", definition.noun(), " is stored in the engine"), "Leave out the server.");
    return server != nullptr ? server : "braid_engine";
}

Definition common_arguments(FunctionCallInfo fcinfo, Text function) {
    require_writing(function);
    Definition definition{.name = given_text(fcinfo, name_argument), .is_enabled = true};
    if (definition.name == nullptr)
        reject("a stored result needs a name", "Give it as the first argument.");
    if (PG_ARGISNULL(max_staleness_argument))
        reject("max_staleness is required", "Say how old an answer may be, as in max_staleness => '1 day'.");
    definition.is_live = is_mode(mode_in(fcinfo), "live");
    definition.max_staleness = microseconds(fcinfo, max_staleness_argument, "max_staleness", definition.is_live);
    if (!PG_ARGISNULL(refresh_every_argument))
        definition.refresh_every = microseconds(fcinfo, refresh_every_argument, "refresh_every", false);
    if (!PG_ARGISNULL(first_refresh_argument))
        definition.first_refresh = instant(fcinfo, first_refresh_argument);
    definition.indexes = indexes_in(fcinfo);
    definition.table_options = given_text(fcinfo, table_options_argument);
    if (definition.table_options != nullptr && catalog::split_items(definition.table_options).size() != 1)
        reject("table_options must be the clauses of one CREATE TABLE", "Leave out the semicolon.");
    return definition;
}

void warn_if_unscheduled(const Definition& definition) {
    if ((definition.refresh_every != 0 || definition.first_refresh != 0) && !appointments.is_shared())
        ereport(WARNING, errmsg("%s \"%s\" will not be refreshed on schedule", definition.noun(), definition.name),
                errhint("Add braid_fdw to shared_preload_libraries."));
}

Text column_named(const Definition& definition, Text typed) {
    const catalog::KeySyntax key = catalog::parse_key(typed);
    if (key.columns.size() != 1 || key.condition != nullptr || get_attnum(definition.relid, key.columns[0]) <= 0)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("incremental_key \"%s\" is not a column of cache \"%s\"", typed, definition.name));
    return key.columns[0];
}

void prepare_engine(const Definition& definition, const Place& place) {
    if (place.schema != nullptr || definition.table_options != nullptr)
        reject("a result in the engine has no schema or table_options", "Leave that argument out.");
    sweep_engine();
}

void create(FunctionCallInfo call, Definition definition) {
    // Two sessions must not both find the name free.
    LockDatabaseObject(
        state_table(),
        hash_bytes(reinterpret_cast<const unsigned char*>(definition.name), static_cast<int>(strlen(definition.name))),
        1, ExclusiveLock);
    if (find(definition.name) != nullptr)
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
                errmsg("stored result \"%s\" already exists", definition.name));
    const Meaning meaning = meaning_of(definition, GetUserId());
    if (!meaning.named.any([](Oid relid) { return holds_braid_table(relid, true); }))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("%s \"%s\" would read no table of a Braid server", definition.noun(), definition.name),
                errhint("For tables of the hub alone, use a materialized view."));
    const Text server = server_for(call, definition);
    const Place place{server != nullptr ? get_foreign_server_oid(server, false) : InvalidOid,
                      given_text(call, schema_argument)};
    if (server != nullptr)
        catalog::require_server_usage(place.server);
    if (is_engine(place.server))
        prepare_engine(definition, place);
    if (definition.is_live && definition.is_cache())
        live::require_followable(definition, meaning);
    else if (definition.is_live)
        live::provide_caches(definition, meaning);
    create_storage(definition, live::with_own_columns(definition, columns_for(meaning.query, place.server)), place);
    check_indexes(definition);
    if (const Text frozen = given_text(call, frozen_argument))
        definition.frozen = catalog::write_condition(definition.relid, read_condition(definition.relid, frozen));
    if (definition.incremental_key != nullptr)
        definition.incremental_key = column_named(definition, definition.incremental_key);
    write_definition(definition);
    if (definition.is_cache())
        check_cache(definition, meaning);
    lock_changes(definition.relid);
    refresh(definition, {}, true);
    warn_if_unscheduled(definition);
}

} // namespace
} // namespace braid::stored

using namespace braid;
using namespace braid::stored;

BRAID_SQL_FUNCTION(braid_create_summary) {
    Definition definition = common_arguments(fcinfo, "braid.create_summary()");
    pg::require_argument(fcinfo, source_argument, "query");
    if (const Text mode = mode_in(fcinfo); mode != nullptr && !definition.is_live && !is_mode(mode, "full"))
        reject(concat("invalid mode \"", mode, "\""), "It is 'full' or 'live'.");
    definition.query = summary_query(pg::text_argument(fcinfo, source_argument));
    create(fcinfo, definition);
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_create_cache) {
    Definition definition = common_arguments(fcinfo, "braid.create_cache()");
    pg::require_argument(fcinfo, source_argument, "relation");
    if (!catalog::has_rows(PG_GETARG_OID(source_argument)))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("a cache stands for a table or a view"));
    definition.query = cache_query(PG_GETARG_OID(source_argument));
    const Text mode = mode_in(fcinfo);
    const bool is_partial = is_mode(mode, "partial");
    if (mode != nullptr && !is_partial && !definition.is_live && !is_mode(mode, "full"))
        reject(concat("invalid mode \"", mode, "\""), "It is 'full', 'partial' or 'live'.");
    definition.kind = is_partial ? Kind::partial_cache : Kind::full_cache;
    definition.incremental_key = given_text(fcinfo, incremental_key_argument);
    if (is_partial && definition.incremental_key != nullptr)
        reject("a partial cache cannot have an incremental_key", "Use mode => 'full'.");
    definition.adds_newer_rows = definition.incremental_key != nullptr &&
                                 (PG_ARGISNULL(add_newer_rows_argument) || PG_GETARG_BOOL(add_newer_rows_argument));
    create(fcinfo, definition);
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_refresh) {
    refresh(own_result(fcinfo, "braid.refresh()", Tables::read), {given_text(fcinfo, 1)},
            PG_ARGISNULL(2) || PG_GETARG_BOOL(2));
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_invalidate) {
    invalidate(own_result(fcinfo, "braid.invalidate()", Tables::read), given_text(fcinfo, 1));
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_alter_stored) {
    Definition definition = own_result(fcinfo, "braid.alter_stored()", Tables::unread);
    if (!PG_ARGISNULL(1))
        definition.is_enabled = PG_GETARG_BOOL(1);
    if (!PG_ARGISNULL(2))
        definition.max_staleness = microseconds(fcinfo, 2, "max_staleness", definition.is_live);
    if (!PG_ARGISNULL(3))
        definition.refresh_every = microseconds(fcinfo, 3, "refresh_every", true);
    if (!PG_ARGISNULL(4))
        definition.first_refresh = instant(fcinfo, 4);
    else if (!PG_ARGISNULL(3) && definition.refresh_every == 0)
        definition.first_refresh = 0;
    check_schedule(definition);
    write_definition(definition);
    forget_reads_of(definition.relid);
    warn_if_unscheduled(definition);
    PG_RETURN_VOID();
}

BRAID_SQL_FUNCTION(braid_drop_stored) {
    const Definition definition = own_result(fcinfo, "braid.drop_stored()", Tables::unread);
    as_role(catalog::owner_of(definition.relid), [&] { drop_storage(definition.relid); });
    PG_RETURN_VOID();
}
