#include "stored/matching/access.h"

#include <algorithm>

#include "catalog/pins.h"
#include "catalog/tables.h"
#include "pg/subtransaction.h"
#include "query/lift.h"
#include "query/settings.h"
#include "remote/traits.h"
#include "stored/live/status.h"
#include "stored/matching/at_source.h"
#include "stored/matching/repeatable_reads.h"
#include "stored/rules/rules.h"

extern "C" {
#include <catalog/pg_class_d.h>
#include <catalog/pg_inherits.h>
#include <foreign/foreign.h>
#include <storage/lmgr.h>
#include <utils/fmgroids.h>
#include <utils/snapmgr.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

constexpr int most_refusals_shown = 5;

Oid effective(Oid role) {
    return OidIsValid(role) ? role : GetUserId();
}

bool may_execute(Oid function) {
    return DatumGetBool(OidFunctionCall2(F_HAS_FUNCTION_PRIVILEGE_OID_TEXT, ObjectIdGetDatum(function),
                                         CStringGetTextDatum("EXECUTE")));
}

// An expression that fails for this reader, as current_setting may, must not fail a query that does not have it.
bool has_context(const Meaning& meaning, Text context) {
    bool is_same = false;
    const auto compare = [&] { is_same = is_same_context(meaning, context, context_of(meaning)); };
    if (meaning.stable_values.empty())
        compare();
    else
        pg::attempt(compare);
    return is_same;
}

Text obstacle_at_source(const Entry& entry, const State* state) {
    if (!catalog::is_braid_table(entry.relid))
        return nullptr;
    const catalog::RemoteTable* table = catalog::remote_table(entry.relid);
    if (!same_text(table->table_name, state->location))
        return "it has just been reloaded";
    if (may_be_newer_than_snapshot(*state))
        return "it was reloaded after this transaction took a snapshot of its server";
    if (remote::link_to(table->server).is_down)
        return "its server is unreachable";
    return was_unreadable(*state) ? "its table could not be read at its server" : nullptr;
}

// The definition demands no privilege of the reader, whose own query names the same tables.
Subquery lift_definition(const Meaning& meaning) {
    const pg::Checks checks = std::exchange(workspace->checks, {});
    const Lifted lifted = lift(deep_copy(meaning.query));
    workspace->checks = checks;
    return {lifted.refusal == nullptr ? lifted.rel : nullptr, lifted.columns};
}

const Candidate* lift_candidate(const Entry& entry) {
    // A load that is not atomic holds the table, and queries must not wait for it.
    if (!ConditionalLockRelationOid(entry.relid, AccessShareLock)) {
        current_choice().obstructed.push(entry.relid);
        note_refusal(entry, "it is being reloaded");
        return nullptr;
    }
    const State* state = read_state(entry.relid, ActiveSnapshotSet() ? GetActiveSnapshot() : nullptr);
    const Text obstacle = get_rel_relkind(entry.relid) != '\0' ? obstacle_to(entry, state) : "it has been dropped";
    if (obstacle != nullptr) {
        UnlockRelationOid(entry.relid, AccessShareLock);
        current_choice().obstructed.push(entry.relid);
        note_refusal(entry, obstacle);
        return nullptr;
    }
    const Meaning& meaning = current_meaning(entry);
    const Subquery definition = lift_definition(meaning);
    return definition.rel == nullptr
               ? nullptr
               : make<Candidate>(&entry, state, &meaning, definition, unpack_pieces(state->pieces));
}

} // namespace

Text obstacle_to(const Entry& entry, const State* state) {
    if (!entry.is_enabled && !catalog::is_pinned(entry.relid))
        return "it is disabled";
    if (is_loading && !(entry.is_live && entry.is_cache()))
        return "a load would inherit its age";
    if (settings::ignore_predicates)
        return "braid.ignore_predicates is on";
    const State* latest = state != nullptr ? read_state(entry.relid) : nullptr;
    if (latest == nullptr)
        return "it has not been loaded";
    if (latest->generation != state->generation && !catalog::is_pinned(entry.relid))
        return "it was reloaded after this transaction began";
    if (const Meaning& known = current_meaning(entry); known.problem == nullptr)
        for (const Oid relid : Vec(known.named))
            LockRelationOid(relid, AccessShareLock); // which tells of DDL, so the meaning is asked for again
    const Meaning& meaning = current_meaning(entry);
    if (meaning.problem != nullptr || !same_text(meaning.fingerprint, state->fingerprint))
        return "what it reads was altered or dropped after it was loaded";
    if (meaning.owner != GetUserId() && !meaning.owner_owns_all)
        return "its owner does not own all its tables";
    if (!meaning.functions.all(may_execute))
        return "it calls a function that you may not execute";
    if (!has_context(meaning, state->context))
        return "its definition meant something else at the time, or under the settings, of its load";
    if (has_changed_rows(meaning) || may_have_changed_at_source(meaning))
        return "this transaction may have changed its tables";
    if (const Text obstacle = entry.is_live ? live::obstacle_to(entry, *state) : nullptr)
        return obstacle;
    const Text obstacle = obstacle_at_source(entry, state);
    if (obstacle != nullptr)
        refuse_if_pinned(entry.relid, obstacle);
    else if (was_passed_over(entry.relid))
        return "this transaction has already read the sources in its place";
    return obstacle;
}

bool is_fresh(const Entry& entry, TimestampTz loaded_at) {
    if (entry.is_live) // its age is not that of its load
        return loaded_at != invalidated;
    const TimestampTz oldest =
        catalog::oldest_pinned_load(entry.relid).value_or(GetCurrentTimestamp() - entry.max_staleness);
    return loaded_at == never_ages || (loaded_at != invalidated && loaded_at >= oldest);
}

const Candidate* open_candidate(const Entry& entry) {
    return current_choice().candidates.get(entry.relid, [&] { return lift_candidate(entry); });
}

bool shows_same_rows(const Rel* table, Oid loader, const Candidate& candidate) {
    const Oid reader = effective(table->table->role);
    loader = OidIsValid(loader) ? loader : candidate.meaning->owner;
    if (reader == loader)
        return true;
    const Oid relid = table->table->relid;
    const List* family =
        table->table->with_children ? find_all_inheritors(relid, AccessShareLock, nullptr) : lappend_oid(NIL, relid);
    Vec<Oid> servers;
    for (int index = 0; index < list_length(family); ++index)
        if (get_rel_relkind(list_nth_oid(family, index)) == RELKIND_FOREIGN_TABLE)
            servers.push_unique(GetForeignTable(list_nth_oid(family, index))->serverid);
    if (candidate.meaning->owner_owns_all &&
        servers.all([&](Oid server) { return has_same_login(server, reader, loader); }))
        return true;
    note_refusal(*candidate.entry, "it was loaded through another user mapping");
    return false;
}

Rel* read_stored(const Candidate& candidate, const Vec<Col>& columns, const Vec<int>& attributes, Oid role) {
    const Oid relid = candidate.entry->relid;
    const Oid owner = candidate.meaning->owner;
    // Under one role it can be joined at its source with the query's other tables.
    const bool shares_login =
        catalog::is_braid_table(relid) && has_same_login(catalog::remote_table(relid)->server, effective(role), owner);
    Rel* table = new_rel(Op::table);
    table->table = make<Table>(relid, shares_login ? role : owner, false, GetUserId() == owner);
    table->columns = columns;
    table->origins = attributes;
    return table;
}

void note_use(const Candidate& candidate, TimestampTz loaded_at) {
    const Oid relid = candidate.entry->relid;
    current_choice().uses.push({relid, candidate.state->version, loaded_at});
    workspace->stand_ins.push(relid);
    current_choice().uses_summary |= !candidate.entry->is_cache();
    note_fired(candidate.entry->is_cache() ? use_caches.name : use_summaries.name);
    pg::add_lock(workspace->checks, relid, get_rel_relkind(relid));
}

bool wants_refusals() {
    return current_choice().refusals.size() < most_refusals_shown;
}

void note_refusal(const Entry& entry, Text reason, Expr* missed_rows) {
    Vec<StoredRefusal>& refusals = current_choice().refusals;
    const bool is_noted = refusals.any([&](const StoredRefusal& refusal) { return refusal.relid == entry.relid; });
    const bool matters_at_execution = missed_rows != nullptr || same_text(reason, too_old);
    if (matters_at_execution || (!is_noted && wants_refusals()))
        refusals.push({entry.relid, reason, missed_rows});
}

Vec<const Entry*> preferred_first(Vec<const Entry*> entries) {
    const Entry** preferred = std::ranges::find(entries, current_choice().preferred, &Entry::relid);
    if (preferred != entries.end())
        std::rotate(entries.begin(), preferred, preferred + 1);
    return entries;
}

} // namespace braid::stored
