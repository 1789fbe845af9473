// What a table's statistics suggest about a numeric column that declares no scale.
#pragma once

#include "query/rel.h"
#include "writer/dialect/numbers/form.h"

namespace braid {

// A narrow decimal if all the sampled values show one scale and fit it, and otherwise wide. Other rows may not fit.
NumberForm sampled_form(const Rel* scan, Col column);

} // namespace braid
