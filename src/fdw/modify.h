// The callbacks for writes that the hub runs row by row. The work is done in writes/.
#pragma once

#include "pg/nodes.h"

extern "C" {
#include <foreign/fdwapi.h>
}

namespace braid::fdw {

void add_writes(FdwRoutine* routine);

} // namespace braid::fdw
