#include "stored/catalog/state.h"

#include "catalog/system_scan.h"

extern "C" {
#include <access/xact.h>
#include <access/xlog.h>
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
    state->is_own = TransactionIdIsCurrentTransactionId(HeapTupleHeaderGetXmin(tuple->t_data));
    return state;
}

// CREATE DATABASE copies the states of its template, whose tables at the sources are not the copy's to use or drop.
bool is_copied(const State& state) {
    return state.location[0] != '\0' &&
           strstr(state.location, psprintf("_%u_%u_", MyDatabaseId, state.relid)) == nullptr;
}

// The parts of a lock's tag. The part 1 is for names.
constexpr uint16 changes_part = 0;
constexpr uint16 first_turn_part = 2;

LOCKTAG lock_tag(Oid object, int part) {
    LOCKTAG tag;
    SET_LOCKTAG_OBJECT(tag, MyDatabaseId, state_table(), object, part);
    return tag;
}

bool try_lock(const LOCKTAG& tag, LOCKMODE mode) {
    return LockAcquire(&tag, mode, false, true) != LOCKACQUIRE_NOT_AVAIL;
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
    const List* indexes = RelationGetIndexList(table); // none yet while pg_upgrade restores the schema
    const Oid index = is_one && indexes != NIL ? linitial_oid(indexes) : InvalidOid;
    SysScanDesc scan = systable_beginscan(table, index, OidIsValid(index), snapshot, is_one ? 1 : 0, &key);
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
    return state != nullptr && !is_copied(*state) ? state : nullptr;
}

Vec<State*> read_states() {
    Vec<State*> states;
    scan_states(InvalidOid, nullptr, AccessShareLock,
                [&](HeapTuple tuple, Relation table) { states.push(state_in(tuple, table)); });
    return states.where([](const State* state) { return !is_copied(*state); });
}

void lock_changes(Oid relid) {
    LockDatabaseObject(state_table(), relid, changes_part, ExclusiveLock);
}

bool try_lock_changes(Oid relid) {
    if (!try_lock(lock_tag(relid, changes_part), ExclusiveLock))
        return false;
    AcceptInvalidationMessages();
    return true;
}

bool is_being_changed(Oid relid) {
    const LOCKTAG tag = lock_tag(relid, changes_part);
    if (!try_lock(tag, ShareLock))
        return true;
    LockRelease(&tag, ShareLock, false);
    return false;
}

bool try_lock_turn(Oid object, int most) {
    for (int turn = 0; turn < most; ++turn)
        if (try_lock(lock_tag(object, first_turn_part + turn), ExclusiveLock))
            return true;
    return false;
}

Text location_for(Oid relid, int64 generation) {
    const auto hub = static_cast<uint32>(GetSystemIdentifier() ^ (GetSystemIdentifier() >> 32));
    return psprintf("braid_%x_%u_%u_" INT64_FORMAT, hub, MyDatabaseId, relid, generation);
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

// The settled rows, a condition and a time for each piece, then the watched rows if there are any.
Pieces unpack_pieces(Text packed) {
    const auto* items = static_cast<const List*>(stringToNode(packed));
    Pieces pieces{.settled = nth<Expr>(items, 0)};
    for (int index = 1; index + 1 < list_length(items); index += 2)
        pieces.list.push({nth<Expr>(items, index), pg_strtoint64(strVal(list_nth(items, index + 1)))});
    if (list_length(items) % 2 == 0)
        pieces.watched = expr_of(llast(items));
    return pieces;
}

Text pack_pieces(const Pieces& pieces) {
    List* items = list_of(pieces.settled);
    for (const Piece& piece : pieces.list)
        items = list_concat(items, list_of(piece.condition, makeString(psprintf(INT64_FORMAT, piece.loaded_at))));
    if (pieces.watched != nullptr)
        items = lappend(items, pieces.watched);
    return nodeToString(items);
}

void announce_change() {
    if (OidIsValid(state_table()))
        CacheInvalidateRelcacheByRelid(state_table());
}

} // namespace braid::stored
