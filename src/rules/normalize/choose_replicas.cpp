// Lets a scan run at the server of any of its table's replicas. The cost model then picks one for each statement.
//   before: date_dim, on edw
//   after:  date_dim, on edw or, as date_dim_lake, on lake
// Requires: the replica hides the same rows by its predicate, and the reader has a user mapping for its server.
// After a write to one of them, only that one has the transaction's changes.

#include "catalog/declarations.h"
#include "catalog/tables.h"
#include "catalog/written_tables.h"
#include "query/remote_tables.h"
#include "rules/normalize/normalize.h"

extern "C" {
#include <catalog/pg_class_d.h>
#include <storage/lmgr.h>
#include <utils/syscache.h>
}

namespace braid {
namespace {

bool has_mapping(Oid server, Oid user) {
    return SearchSysCacheExists2(USERMAPPINGUSERSERVER, ObjectIdGetDatum(user), ObjectIdGetDatum(server)) ||
           SearchSysCacheExists2(USERMAPPINGUSERSERVER, ObjectIdGetDatum(InvalidOid), ObjectIdGetDatum(server));
}

bool can_stand_in(const catalog::RemoteTable* replica, const catalog::RemoteTable* named, Oid role) {
    if (!equal(replica->predicate, named->predicate))
        return false;
    if (get_rel_relispartition(replica->relid)) // its bound hides rows too
        return false;
    return has_mapping(replica->server, OidIsValid(role) ? role : GetUserId());
}

Vec<Copy> copies_of(const Table* table, const catalog::RemoteTable* named) {
    Vec<Copy> copies = table->copies;
    for (const Oid relid : catalog::replicas_of(named->relid)) {
        LockRelationOid(relid, AccessShareLock);
        if (!catalog::is_braid_table(relid)) // it was dropped meanwhile
            continue;
        pg::add_lock(workspace->checks, relid, RELKIND_FOREIGN_TABLE);
        const catalog::RemoteTable* replica = kept_remote_table(relid);
        if (can_stand_in(replica, named, table->role))
            copies.push({relid, site_for(replica->server, table->role)});
    }
    const Vec<Copy> written = copies.where([](const Copy& copy) { return catalog::is_written(copy.relid); });
    return written.empty() ? copies : Vec<Copy>{written[0]};
}

Rel* rewrite(const Subtree& scan) {
    const catalog::RemoteTable* named = kept_remote_table(scan.rel->table->relid);
    if (named->replica_group == nullptr || catalog::in_maintenance)
        return nullptr;
    Table* table = make<Table>(*scan.rel->table);
    table->copies = copies_of(table, named);
    Rel* replicated = edit(scan.rel);
    replicated->table = table;
    return replicated;
}

} // namespace

// It is credited where a statement is written for a replica.
const Rule<Subtree> choose_replicas{RuleName("choose_replicas"), rewrite, Credit::where_marked};

Rel* with_replicas(Rel* rel) {
    return rel->op == Op::scan ? after_rule(choose_replicas, {rel}) : map_inputs(rel, with_replicas);
}

} // namespace braid
