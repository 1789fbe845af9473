#include "query/reliance.h"

#include "catalog/tables.h"
#include "query/subquery.h"

namespace braid {
namespace {

bool is_recording() {
    return reliances != nullptr && reliances->stance == Reliances::recording;
}

} // namespace

Oid user_of(const Table* table) {
    return OidIsValid(table->role) ? table->role : GetUserId();
}

bool is_doubted(const catalog::Fact& fact) {
    return reliances != nullptr &&
           reliances->doubted.any([&](const catalog::Fact* other) { return catalog::is_same_fact(fact, *other); });
}

bool may_rely_on(const Table* table, const catalog::Fact& fact) {
    if (!is_recording())
        return reliances != nullptr && reliances->stance == Reliances::trusting;
    if (reliances->spared_servers.contains(catalog::remote_table(fact.relid)->server))
        return false;
    return !is_doubted(fact) && reliances->can_confirm(user_of(table), fact);
}

void rely_on(const Table* table, const catalog::Fact* fact, FactUse purpose) {
    const auto is_same = [&](const Reliance& known) {
        return known.table == table && known.subject == table && known.purpose == purpose &&
               catalog::is_same_fact(*known.fact, *fact);
    };
    if (is_recording() && !reliances->all.any(is_same))
        reliances->all.push({fact, table, purpose, workspace, table});
}

int count_reliances() {
    return reliances != nullptr ? reliances->all.size() : 0;
}

void keep_first_reliances(int count) {
    while (count_reliances() > count)
        reliances->all.erase(count_reliances() - 1);
}

void tie_reliances_to(const Rel* rows, int count) {
    while (rows->op == Op::filter || rows->op == Op::project)
        rows = rows->input();
    if (rows->op != Op::scan)
        return;
    const Oid server = catalog::remote_table(rows->table->relid)->server;
    for (int index = count; index < count_reliances(); ++index)
        if (catalog::remote_table(reliances->all[index].table->relid)->server == server)
            reliances->all[index].subject = rows->table;
}

void keep_reliances_of(const Workspace* chosen, int count) {
    for (int index = count_reliances() - 1; index >= count; --index)
        if (reliances->all[index].workspace != chosen)
            reliances->all.erase(index);
}

void note_statement(const Rel* rows, Site site, const Vec<Oid>& tables, bool is_lookup) {
    if (!is_recording())
        return;
    reliances->is_lookup = reliances->is_lookup && is_lookup;
    const SiteInfo& place = workspace->sites[site];
    for (const Oid relid : tables)
        reliances->reads.push({relid, place.user});
    each_rel(rows, [&](const Rel* rel) {
        if (rel->op == Op::scan && rel->table->copies.size() == 1 && rel->relay == nullptr)
            reliances->scanned.push(rel->table);
    });
}

} // namespace braid
