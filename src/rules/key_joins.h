// Joins that declared keys prove harmless: they find one match for each row, or at most one.
#pragma once

#include "query/expr.h"
#include "query/reliance.h"
#include "rules/region.h"

namespace braid {

// Whether a left join repeats no row.
bool matches_at_most_once(const Member& member);

// An inner or semi join to a whole table, along a foreign key.
struct KeyJoin {
    bool exists = false;
    int source;            // the member that has the foreign key
    Vec<Col> foreign_key;  // its columns
    Vec<Col> key;          // the table's, in the same order
    Vec<Expr*> equalities; // the conditions that pair them
    Vec<Expr*> filters;    // on the table, which is otherwise whole
};

KeyJoin key_join_to(const Region& region, int index);

// Whether every row of that member reaches the region's result: at least once, or if `exactly_once`, just once.
bool keeps_rows_of(Region region, int index, bool exactly_once);

// The joins, with `change` applied to a member that yields all of `wanted` and whose rows they keep; else null.
template <typename Change> Rel* below_key_joins(Rel* joins, Cols wanted, bool exactly_once, Change change) {
    Region region = flatten_joins(joins);
    if (region.members.size() <= 1)
        return nullptr;
    const Vec<Def> computed = region.defs.where([&](const Def& def) { return wanted.has(def.column); });
    region.defs = region.defs.where([&](const Def& def) { return !wanted.has(def.column); });
    Cols read = wanted - columns_of(computed);
    for (const Def& def : computed)
        read |= columns_in(def.value);

    for (int index = 0; index < region.members.size(); ++index) {
        Rel*& member = region.members[index].rel;
        if (read.within(outputs(member)) && tentatively([&] { return keeps_rows_of(region, index, exactly_once); })) {
            member = change(project(member, computed));
            return region.assemble();
        }
    }
    return nullptr;
}

} // namespace braid
