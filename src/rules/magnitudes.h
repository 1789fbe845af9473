// Whether sources can total floats without the risk of an overflow; see query/overflow.h.
#pragma once

#include "query/overflow.h"
#include "rules/branches.h"

namespace braid {

// Trino and MariaDB cannot. Their totals are then taken as they are, since fetching all rows instead would be too slow.
inline bool sources_take_magnitudes(const Aggref* call, Rel* input) {
    return vec_of<TargetEntry>(call->args).all([&](const TargetEntry* argument) {
        const Magnitude huge = magnitudes_of(argument->expr).back();
        return huge.scale == nullptr || !ships_with(argument->expr, input) || ships_with(huge.value, input);
    });
}

} // namespace braid
