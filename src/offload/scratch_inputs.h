// The prelude of an offloaded fragment: it streams inputs into scratch tables on the engine.
#pragma once

#include "executor/fragment.h"

namespace braid::offload {

// While planning: notes what the fragment streams, and which sources the engine reads with its own login.
void describe_inputs(const Rel* fragment, PreludePlan& prelude);

void register_scratch_inputs();

} // namespace braid::offload
