// What PostgreSQL has recorded as depending on a relation.
#pragma once

#include "pg/text.h"

extern "C" {
#include <catalog/objectaddress.h>
}

namespace braid::schema {

// Here the column 0 stands for all columns, and for the relation itself.

// Those that keep it from being dropped or changed.
Vec<ObjectAddress> dependents_of(Oid relid, AttrNumber column);

// InvalidOid unless the object is the query of a plain view.
Oid view_defined_by(const ObjectAddress& object);

// The plain views that read the relation, directly or through one another.
Vec<Oid> views_above(Oid relid);

// PostgreSQL then lets the column change or go. The view must get a new query before the transaction ends.
void forget_dependency(Oid view, Oid relid, AttrNumber column);

// A copy.
Query* query_of_view(Oid view);

} // namespace braid::schema
