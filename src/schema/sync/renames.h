// Tells a renamed column from one that was dropped while another was added.
#pragma once

#include "sources/source_catalog.h"

namespace braid::syncing {

// Null if there is none of this name.
const schema::SourceColumn* find_column(const Vec<schema::SourceColumn>& columns, Text name);

// What has become of `old`, which is one of the recorded table's columns. Null if it is gone, or that cannot be told.
const schema::SourceColumn* successor(const schema::SourceColumn& old, const schema::SourceTable& recorded,
                                      const schema::SourceTable& source);

} // namespace braid::syncing
