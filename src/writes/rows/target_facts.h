// What a write must know of the table at the source. Asking takes a round trip, so it is done only when needed.
#pragma once

#include "sources/source_catalog.h"
#include "writer/writes.h"

namespace braid::writes {

using schema::TargetFacts;

TargetFacts ask_about_target(remote::Endpoint endpoint, Oid relid);

// Spells out the defaults that an UPDATE sets, if its source has no word for them.
RowWrite with_source_defaults(remote::Endpoint endpoint, RowWrite write);

} // namespace braid::writes
