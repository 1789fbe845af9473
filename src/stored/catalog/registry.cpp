#include "stored/catalog/registry.h"

#include <algorithm>

#include "catalog/columns.h"
#include "pg/subtransaction.h"

extern "C" {
#include <storage/lmgr.h>
#include <utils/inval.h>
#include <utils/plancache.h>
#include <utils/syscache.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

struct KnownMeaning {
    Oid relid;
    MemoryContext context;
    const Meaning* meaning;
    bool is_outdated;
};

MemoryContext entries_context = nullptr;
const Vec<Entry>* entries = nullptr;
Oid watched_table = InvalidOid;
bool are_entries_outdated = true;
Vec<KnownMeaning> meanings; // in TopMemoryContext
uint64 invalidations = 0;

void on_relation_change(Datum, Oid relid) {
    ++invalidations;
    const bool is_any = !OidIsValid(relid) || !OidIsValid(watched_table) || relid == watched_table;
    are_entries_outdated |= is_any;
    for (KnownMeaning& known : meanings)
        known.is_outdated |= is_any || relid == known.relid || known.meaning->problem != nullptr ||
                             known.meaning->relations.contains(relid);
}

void on_catalog_change(Datum, int catalog, uint32) {
    ++invalidations;
    for (KnownMeaning& known : meanings)
        known.is_outdated = true;
    // Who may read a result is decided when a query is planned.
    if (!meanings.empty() && (catalog == USERMAPPINGOID || catalog == AUTHOID || catalog == AUTHMEMROLEMEM))
        ResetPlanCache();
}

void start_listening() {
    CacheRegisterRelcacheCallback(on_relation_change, 0);
    for (const int catalog :
         {PROCOID, ENUMOID, NAMESPACEOID, FOREIGNSERVEROID, USERMAPPINGOID, AUTHOID, AUTHMEMROLEMEM})
        CacheRegisterSyscacheCallback(catalog, on_catalog_change, 0);
}

// Builds in a context that goes with the transaction if `build` fails, and else takes the place of `kept`.
template <typename Build> auto rebuilt(MemoryContext& kept, Build build) {
    MemoryContext context = AllocSetContextCreate(TopTransactionContext, "Braid stored results", ALLOCSET_SMALL_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(context);
    auto* result = build();
    MemoryContextSwitchTo(caller);
    MemoryContextSetParent(context, TopMemoryContext);
    if (kept != nullptr)
        MemoryContextSetParent(kept, TopTransactionContext);
    kept = context;
    return result;
}

TimestampTz first_seen(const State& state, const Vec<Entry>* earlier) {
    if (earlier != nullptr)
        for (const Entry& entry : *earlier)
            if (entry.relid == state.relid && entry.latest != nullptr && entry.latest->version == state.version)
                return entry.known_since;
    return GetCurrentTimestamp();
}

Vec<Entry>* read_entries(const Vec<Entry>* earlier) {
    auto* list = make<Vec<Entry>>();
    const Vec<Definition> definitions = OidIsValid(watched_table) ? read_definitions() : Vec<Definition>();
    const Vec<State*> states = definitions.empty() ? Vec<State*>() : read_states();
    for (const Definition& definition : definitions) {
        const auto* state = std::ranges::find(states, definition.relid, &State::relid);
        if (state != states.end())
            list->push({definition, *state, first_seen(**state, earlier)});
        else
            list->push({definition});
    }
    std::ranges::sort(*list, {}, [](const Entry& entry) {
        return std::pair(entry.latest != nullptr ? entry.latest->rows : 0, entry.relid);
    });
    return list;
}

KnownMeaning* find_meaning(Oid relid) {
    KnownMeaning* known = std::ranges::find(meanings, relid, &KnownMeaning::relid);
    return known != meanings.end() ? known : nullptr;
}

} // namespace

const Vec<Entry>& all_entries() {
    static const Vec<Entry> none;
    if (IsInParallelMode())
        return none;
    static bool is_listening = false;
    if (!is_listening)
        start_listening();
    is_listening = true;
    if (are_entries_outdated || entries == nullptr) {
        const Vec<Entry>* earlier = std::exchange(entries, nullptr); // stays so after an error
        are_entries_outdated = false;
        watched_table = state_table();
        entries = rebuilt(entries_context, [&] { return read_entries(earlier); });
    }
    return *entries;
}

Oid watched_state_table() {
    return watched_table;
}

const Entry* entry_for(Oid relid) {
    const Vec<Entry>& all = all_entries();
    const Entry* entry = std::ranges::find(all, relid, &Entry::relid);
    return entry != all.end() ? entry : nullptr;
}

bool is_cached(Oid relid) {
    return all_entries().any([&](const Entry& entry) {
        return entry.is_cache() && entry.latest != nullptr && entry.latest->outline.anchor == relid;
    });
}

const Meaning& current_meaning(const Entry& entry) {
    if (const KnownMeaning* known = find_meaning(entry.relid); known != nullptr && !known->is_outdated)
        return *known->meaning;
    MemoryContext context = nullptr;
    const uint64 invalidations_before = invalidations;
    const Meaning* meaning = rebuilt(context, [&] {
        auto* read = make<Meaning>();
        if (const ErrorData* error = pg::attempt([&] { *read = meaning_of(entry, catalog::owner_of(entry.relid)); }))
            read->problem = error->message;
        return read;
    });
    const KnownMeaning fresh{entry.relid, context, meaning, invalidations != invalidations_before};
    if (KnownMeaning* known = find_meaning(entry.relid)) {
        MemoryContextSetParent(known->context, TopTransactionContext);
        *known = fresh;
    } else {
        MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
        meanings.push(fresh);
        MemoryContextSwitchTo(caller);
    }
    return *meaning;
}

} // namespace braid::stored
