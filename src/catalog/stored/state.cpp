#include "catalog/stored/state.h"

#include "catalog/system_scan.h"

extern "C" {
#include <access/xact.h>
#include <catalog/indexing.h>
#include <catalog/namespace.h>
#include <commands/extension.h>
#include <storage/lmgr.h>
#include <utils/fmgroids.h>
#include <utils/inval.h>
#include <utils/snapmgr.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

// The columns of braid.stored_state.
enum Field {
    relid_field,
    version_field,
    generation_field,
    fingerprint_field,
    context_field,
    location_field,
    replaced_field,
    rows_field,
    refreshed_at_field,
    outline_field,
    tables_field,
    ancestors_field,
    pieces_field,
    field_count
};

Vec<Oid> oids_in(Datum value) {
    const auto* vector = reinterpret_cast<const oidvector*>(PG_DETOAST_DATUM(value));
    Vec<Oid> oids;
    for (int index = 0; index < vector->dim1; ++index)
        oids.push(vector->values[index]);
    return oids;
}

State* state_in(HeapTuple tuple, Relation table) {
    Datum values[field_count];
    bool nulls[field_count];
    heap_deform_tuple(tuple, RelationGetDescr(table), values, nulls);
    State* state = make<State>(DatumGetObjectId(values[relid_field]), DatumGetInt64(values[version_field]),
                               DatumGetInt64(values[generation_field]), TextDatumGetCString(values[fingerprint_field]),
                               TextDatumGetCString(values[context_field]), TextDatumGetCString(values[location_field]),
                               TextDatumGetCString(values[replaced_field]), DatumGetInt64(values[rows_field]),
                               DatumGetTimestampTz(values[refreshed_at_field]));
    const bytea* outline = DatumGetByteaPP(values[outline_field]);
    memcpy(&state->outline, VARDATA_ANY(outline), Min(VARSIZE_ANY_EXHDR(outline), sizeof(Outline)));
    state->tables = oids_in(values[tables_field]);
    state->ancestors = oids_in(values[ancestors_field]);
    state->pieces = TextDatumGetCString(values[pieces_field]);
    return state;
}

HeapTuple tuple_for(const State& state, Relation table) {
    Datum values[field_count] = {
        ObjectIdGetDatum(state.relid),
        Int64GetDatum(state.version),
        Int64GetDatum(state.generation),
        CStringGetTextDatum(state.fingerprint),
        CStringGetTextDatum(state.context),
        CStringGetTextDatum(state.location),
        CStringGetTextDatum(state.replaced),
        Int64GetDatum(state.rows),
        TimestampTzGetDatum(state.refreshed_at),
        PointerGetDatum(cstring_to_text_with_len(reinterpret_cast<const char*>(&state.outline), sizeof(Outline))),
        PointerGetDatum(buildoidvector(state.tables.begin(), state.tables.size())),
        PointerGetDatum(buildoidvector(state.ancestors.begin(), state.ancestors.size())),
        CStringGetTextDatum(state.pieces)};
    bool nulls[field_count] = {};
    return heap_form_tuple(RelationGetDescr(table), values, nulls);
}

// Visits the result's row, or without a result, all rows.
template <typename Visit> void scan_states(Oid relid, Snapshot given, LOCKMODE mode, Visit visit) {
    const Oid table_id = state_table();
    if (!OidIsValid(table_id))
        return;
    Relation table = table_open(table_id, mode);
    Snapshot snapshot = RegisterSnapshot(given != nullptr ? given : GetLatestSnapshot());
    ScanKeyData key;
    ScanKeyInit(&key, relid_field + 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(relid));
    const bool is_one = OidIsValid(relid);
    SysScanDesc scan =
        systable_beginscan(table, linitial_oid(RelationGetIndexList(table)), is_one, snapshot, is_one ? 1 : 0, &key);
    while (HeapTuple tuple = systable_getnext(scan))
        visit(tuple, table);
    systable_endscan(scan);
    UnregisterSnapshot(snapshot);
    table_close(table, mode);
}

} // namespace

Oid state_table() {
    // Without the extension, anybody may have made a table of this name.
    return OidIsValid(get_extension_oid("braid_fdw", true))
               ? get_relname_relid("stored_state", get_namespace_oid("braid", true))
               : InvalidOid;
}

State* read_state(Oid relid, Snapshot snapshot) {
    State* state = nullptr;
    scan_states(relid, snapshot, AccessShareLock,
                [&](HeapTuple tuple, Relation table) { state = state_in(tuple, table); });
    return state;
}

Vec<State*> read_states() {
    Vec<State*> states;
    scan_states(InvalidOid, nullptr, AccessShareLock,
                [&](HeapTuple tuple, Relation table) { states.push(state_in(tuple, table)); });
    return states;
}

void lock_changes(Oid relid) {
    LockDatabaseObject(state_table(), relid, 0, ExclusiveLock);
}

void write_state(State& state) {
    // A cached plan may remember the version of a transaction that was rolled back, so none is ever used again.
    state.version = Max(state.version + 1, GetCurrentTimestamp());
    erase_state(state.relid);
    Relation table = table_open(state_table(), RowExclusiveLock);
    CatalogTupleInsert(table, tuple_for(state, table));
    table_close(table, NoLock);
    announce_change();
    CommandCounterIncrement();
}

void erase_state(Oid relid) {
    scan_states(relid, nullptr, RowExclusiveLock, [](HeapTuple tuple, Relation table) {
        CatalogTupleDelete(table, &tuple->t_self);
        announce_change();
    });
    CommandCounterIncrement();
}

Pieces unpack_pieces(Text packed) {
    const auto* items = static_cast<const List*>(stringToNode(packed));
    Pieces pieces{.settled = nth<Expr>(items, 0)};
    for (int index = 1; index < list_length(items); index += 2)
        pieces.list.push({nth<Expr>(items, index), pg_strtoint64(strVal(list_nth(items, index + 1)))});
    return pieces;
}

Text pack_pieces(const Pieces& pieces) {
    List* items = list_of(pieces.settled);
    for (const Piece& piece : pieces.list)
        items = list_concat(items, list_of(piece.condition, makeString(psprintf(INT64_FORMAT, piece.loaded_at))));
    return nodeToString(items);
}

void announce_change() {
    if (OidIsValid(state_table()))
        CacheInvalidateRelcacheByRelid(state_table());
}

} // namespace braid::stored
