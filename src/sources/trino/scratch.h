// The names of Braid's own tables in Trino. A name says which backend of which hub made the table, so that what a crash
// leaves behind can be told from what is in use.
#pragma once

#include "remote/driver.h"

namespace braid::trino {

inline constexpr Text scratch_prefix = "braid_scratch_";

const remote::ScratchSpace& scratch_space();

} // namespace braid::trino
