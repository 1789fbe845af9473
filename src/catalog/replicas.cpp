// Which tables may stand in for one another.

#include <algorithm>

#include "catalog/columns.h"
#include "catalog/declaration_store.h"
#include "catalog/options.h"
#include "catalog/relation_cache.h"

extern "C" {
#include <utils/inval.h>
#include <utils/syscache.h>
}

namespace braid::catalog {
namespace {

struct GroupedTable {
    Text group;
    Oid relid;
    bool operator<(const GroupedTable& other) const {
        const int order = strcmp(group, other.group);
        return order != 0 ? order < 0 : relid < other.relid;
    }
};

bool is_current = false;

void forget_members(Datum, int, uint32) {
    is_current = false;
}

// Sorted.
const Vec<GroupedTable>& all_members() {
    static Vec<GroupedTable>* members = nullptr;
    static MemoryContext context = nullptr;
    if (is_current && members != nullptr)
        return *members;
    if (context == nullptr) {
        context = AllocSetContextCreate(TopMemoryContext, "Braid replica groups", ALLOCSET_SMALL_SIZES);
        for (const int catalog : {FOREIGNTABLEREL, FOREIGNSERVEROID})
            CacheRegisterSyscacheCallback(catalog, forget_members, 0);
    }
    members = nullptr; // stays so after an error
    is_current = true; // unless an invalidation arrives while we read
    Vec<GroupedTable> found;
    for (const Oid relid : relations_with_options())
        if (Text group = option_text(stored_options(relid), "replica_group"))
            found.push({group, relid});
    std::sort(found.begin(), found.end());
    MemoryContextReset(context);
    MemoryContext caller = MemoryContextSwitchTo(context);
    members = make<Vec<GroupedTable>>(found.map([](GroupedTable member) {
        return GroupedTable{pstrdup(member.group), member.relid};
    }));
    MemoryContextSwitchTo(caller);
    return *members;
}

// Tables are replicas if their groups are equal and so are their shapes.
struct Identity {
    Text group;
    Text shape;
};

Identity load_identity(Oid relid, bool&) {
    Text group = option_text(stored_options(relid), "replica_group");
    if (group == nullptr)
        return {};
    const Vec<Text> columns = columns_of(relid).map([](const Column& column) -> Text {
        return psprintf("%d %s %u %d %u", column.number, quote_identifier(column.name), column.type, column.typmod,
                        column.collation);
    });
    return {group, psprintf("%u: %s", owner_of(relid), join_text(columns, ", "))};
}

Identity copy_identity(const Identity& identity) {
    return identity.group == nullptr ? Identity{} : Identity{pstrdup(identity.group), pstrdup(identity.shape)};
}

RelationCache<Identity, load_identity, copy_identity> identities;

} // namespace

Vec<Oid> tables_in_group(Text replica_group) {
    const Vec<GroupedTable>& members = all_members();
    Vec<Oid> tables;
    for (const GroupedTable* member =
             std::lower_bound(members.begin(), members.end(), GroupedTable{replica_group, InvalidOid});
         member != members.end() && same_text(member->group, replica_group); ++member)
        tables.push(member->relid);
    return tables;
}

Vec<Oid> replicas_of(Oid relid) {
    const Identity identity = identities.get(relid);
    if (identity.group == nullptr)
        return {};
    return tables_in_group(identity.group).where([&](Oid other) {
        return other != relid && same_text(identities.get(other).shape, identity.shape);
    });
}

} // namespace braid::catalog
