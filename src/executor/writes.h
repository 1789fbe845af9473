// What every write to a Braid table does, whether it runs whole or row by row.
#pragma once

#include "pg/nodes.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace braid::executor {

// What only the planner knows of a write.
struct WritePlan {
    Vec<AttrNumber> assigned; // by the statement, or by a default on the hub
    bool overrides_identity;
    bool ignores_identity; // OVERRIDING USER VALUE
    bool by_address;
    bool has_join;
};

// A DEFAULT that the hub has none for is gone from the query's target list, though the statement names its column.
WritePlan plan_of_insert(const Query* query);

// A junk column of a write's plan: the names of the columns that this row leaves to the source's defaults.
constexpr const char* defaults_column = "braid_defaults";

List* pack(const WritePlan& plan);
WritePlan unpack_write(const List* packed);

// Call before a statement's first change to the table.
void before_write(Oid relid);

// Whether a write to one Braid table may show in another, leaving aside triggers and foreign keys at the source.
bool may_change(Oid written, Oid read);

// For a new row that is outside the table's bounds or its partition_predicate.
[[noreturn]] void refuse_row(Oid relid);

} // namespace braid::executor
