// What a write must know of the table at the source. Asking takes a round trip, so it is done only when needed.
#pragma once

#include "writer/writes.h"

namespace braid::writes {

struct TargetFacts {
    bool has_row_addresses = false; // it is no view
    bool takes_loads = true;        // a bulk load does to it what INSERT would
    Vec<AttrNumber> generated;      // the foreign table's columns that the source computes
    Vec<AttrNumber> identity;       // those that are GENERATED ALWAYS AS IDENTITY
};

TargetFacts ask_about_target(remote::Endpoint endpoint, Oid relid);

// Spells out the defaults that an UPDATE sets, if its source has no word for them.
RowWrite with_source_defaults(remote::Endpoint endpoint, RowWrite write);

} // namespace braid::writes
