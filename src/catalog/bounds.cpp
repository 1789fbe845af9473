#include "catalog/bounds.h"

#include "catalog/tables.h"

extern "C" {
#include <optimizer/optimizer.h>
#include <utils/partcache.h>
#include <utils/rel.h>
}

namespace braid::catalog {

Expr* bounds_of(Relation relation) {
    List* partition_bound = RelationGetPartitionQual(relation);
    Expr* predicate = remote_table(RelationGetRelid(relation))->predicate;
    List* conditions = list_concat(partition_bound, make_ands_implicit(predicate));
    return conditions == NIL ? nullptr : make_ands_explicit(conditions);
}

Vec<AttrNumber> bounded_columns(Relation relation) {
    Vec<AttrNumber> numbers;
    for (const Var* column : each<Var>(pull_var_clause(node_of(bounds_of(relation)), 0)))
        numbers.push_unique(column->varattno);
    return numbers;
}

} // namespace braid::catalog
