// The one place that chooses between the two kinds of printer.
#pragma once

#include "writer/dialect/printer.h"
#include "writer/postgres/printer.h"

namespace braid {

// Returns what `use` makes of a new printer. `scope` defines the columns that it will meet, and may be null.
template <typename Use> auto with_printer(Site site, Printing printing, const Rel* scope, Use use) {
    if (dialect_at(site).is_postgres) {
        PostgresPrinter printer(site, printing);
        return use(printer);
    }
    DialectPrinter printer(site, printing, scope);
    return use(printer);
}

} // namespace braid
