#include "commands/stored/ddl.h"

#include "catalog/columns.h"
#include "catalog/declaration_text.h"
#include "catalog/stored/registry.h"
#include "commands/stored/conditions.h"
#include "commands/stored/indexes.h"
#include "commands/stored/summary_query.h"
#include "pg/fixed_settings.h"
#include "pg/subtransaction.h"

extern "C" {
#include <utils/ruleutils.h>
}

namespace braid::stored {
namespace {

struct Remembered {
    const Node* statement;
    Oid relid;
    Query* query;
    Expr* frozen; // of a cache, over its relation's columns
};

Vec<Remembered>* remembered = nullptr; // in the transaction's memory

// Reading a definition locks its tables, so only those that may hold the old name are read.
bool may_mention(const Entry& entry, const Vec<Text>& names) {
    const Text text = entry.is_cache()
                          ? join_text(Vec<Text>{entry.query, entry.frozen, entry.indexes, entry.incremental_key}.where(
                                          [](Text part) { return part != nullptr; }),
                                      " ")
                          : entry.query;
    return names.empty() ||
           names.any([&](Text name) { return strcasestr(text, name) != nullptr || strchr(name, '"') != nullptr; });
}

Remembered remember(const Node* statement, const Entry& entry) {
    Remembered known{statement, entry.relid, parse_select(entry.query)};
    if (entry.is_cache() && entry.frozen != nullptr)
        known.frozen = read_condition(cached_relation(known.query), entry.frozen);
    return known;
}

// A cache's columns are named after those of its relation, and its arguments name them.
void rename_in_cache(Definition& cache, const Remembered& known) {
    const Oid relation = cached_relation(known.query);
    const auto renamed = [&](Text name) -> Text {
        for (const TargetEntry* output : each<TargetEntry>(known.query->targetList))
            if (same_text(output->resname, name))
                return get_attname(relation, output->resorigcol, false);
        return name;
    };
    cache.query = cache_query(relation);
    cache.incremental_key = renamed(cache.incremental_key);
    if (known.frozen != nullptr)
        cache.frozen = catalog::write_condition(relation, known.frozen);
    if (cache.indexes != nullptr)
        cache.indexes =
            indexes_as_text(given_indexes(cache).map([&](const Vec<Text>& names) { return names.map(renamed); }));
}

} // namespace

void remember_definitions(const Node* statement, const Vec<Text>& old_names) {
    const Vec<Entry>& entries = all_entries();
    if (entries.empty())
        return;
    MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
    if (remembered == nullptr) {
        remembered = make<Vec<Remembered>>();
        MemoryContextRegisterResetCallback(TopTransactionContext,
                                           make<MemoryContextCallback>([](void*) { remembered = nullptr; }));
    }
    *remembered = remembered->where([&](const Remembered& known) { return known.statement != statement; });
    for (const Entry& entry : entries)
        if (may_mention(entry, old_names))
            pg::attempt([&] {
                as_role(catalog::owner_of(entry.relid),
                        [&] { remembered->push(pg::with_fixed_settings([&] { return remember(statement, entry); })); });
            });
    MemoryContextSwitchTo(caller);
}

void rewrite_definitions(const Node* statement) {
    for (int index = 0; remembered != nullptr && index < remembered->size(); ++index) {
        Remembered& known = (*remembered)[index];
        const Entry* entry = known.statement == statement ? entry_for(known.relid) : nullptr;
        if (entry == nullptr)
            continue;
        known.statement = nullptr;
        Definition definition = *entry;
        if (entry->is_cache())
            rename_in_cache(definition, known);
        else
            definition.query = pg::with_fixed_settings([&] { return pg_get_querydef(known.query, false); });
        write_definition(definition);
    }
}

void after_drop() {
    for (const Oid relid : read_states().map([](const State* state) { return state->relid; }))
        if (!OidIsValid(catalog::owner_of(relid)))
            erase_state(relid);
}

void before_extension_is_dropped() {
    for (const Definition& definition : read_definitions())
        erase_definition(definition.relid);
}

} // namespace braid::stored
