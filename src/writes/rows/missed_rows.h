// A row that the scan has locked, and that its UPDATE or DELETE then does not find.
//
// PostgreSQL runs cascades and AFTER triggers at a statement's end, but the source gets a statement for each row. So
// under ON DELETE SET NULL, deleting a parent gives its child a new address before the child's own turn has come.
#pragma once

#include <optional>

#include "sources/source_catalog.h"
#include "writer/writes.h"

namespace braid::writes {

class MissedRows {
public:
    // True if a cascade has done to such a row what the write was to do, and false if the source chose to skip it.
    // Raises an error if the write may have lost the row. The first call asks the source.
    bool count_as_written(remote::Endpoint endpoint, const RowWrite& write);

private:
    std::optional<schema::SideEffects> effects_;
};

} // namespace braid::writes
