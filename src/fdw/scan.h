// Plain scans of one foreign table, for whatever the planner hook does not rewrite: the targets of writes, locked
// rows, and every query of a backend that has only just loaded Braid.
#pragma once

#include "pg/nodes.h"

extern "C" {
#include <foreign/fdwapi.h>
}

namespace braid::fdw {

// The places in a ForeignScan's fdw_private.
enum ScanField { scan_fragments, scan_attributes, scan_notes, scan_reason };

void add_scan_planning(FdwRoutine* routine);
void add_scan_execution(FdwRoutine* routine);

} // namespace braid::fdw
