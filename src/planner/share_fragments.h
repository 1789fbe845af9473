// The rule for statements that a plan would send twice. It works on fragments, so it runs while the plan is cut.
#pragma once

#include "query/rule.h"

namespace braid::planner {

// A `fragments` node, and an earlier one with the very same statements and arguments.
struct RepeatedFragments {
    const Rel* rel;
    Rel* earlier;
    bool is_sure_to_run; // of `rel`: see FragmentSet
    Cols needed = outputs(rel);

    const Rel* original() const { return rel; }
};

extern const Rule<RepeatedFragments> share_fragments;

} // namespace braid::planner
