// The table that holds a stored result's rows, on the hub or at a source. All of this runs as the result's owner.
#pragma once

#include "catalog/columns.h"
#include "stored/catalog/definition.h"
#include "stored/catalog/state.h"

namespace braid::stored {

struct Place {
    Oid server;  // InvalidOid: the hub
    Text schema; // there; null for the default
};

Place place_of(Oid relid);

// Creates the hub's table or foreign table, empty, and labels it. Sets the definition's relid.
void create_storage(Definition& definition, const Vec<catalog::Column>& columns, const Place& place);
void drop_storage(Oid relid);

struct Replacement {
    Expr* old_rows;      // to be removed
    Expr* new_rows;      // to be read from the definition; among those
    Vec<AttrNumber> key; // of a cache: a new row also takes the place of any old one with the same key
    bool is_atomic;
    bool is_first;
    bool reads_own_writes; // the new rows may show changes that this transaction has yet to commit
};

// Updates the state's rows, location and generation.
void replace_rows(const Definition& definition, const Replacement& replacement, State& state);

} // namespace braid::stored
