#include "query/relay.h"

#include "query/subquery.h"

namespace braid {

Vec<const Rel*> relayed_results(const Rel* root) {
    Vec<const Rel*> results;
    each_rel(root, [&](const Rel* rel) {
        if (is_relayed_result(rel) && !results.any([&](const Rel* seen) { return seen->id == rel->id; }))
            results.push(rel);
    });
    return results;
}

Rel* without_relays(Rel* rel) {
    if (!shape_of(rel).has_relay)
        return rel;
    if (rel->relay == nullptr)
        return map_inputs(rel, without_relays);
    if (is_relayed_result(rel))
        return subquery_at(rel->id)->rel;
    Rel* scan = edit(rel);
    scan->table = rel->relay->table;
    scan->relay = nullptr;
    return scan;
}

} // namespace braid
