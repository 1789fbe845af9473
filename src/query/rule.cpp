#include "query/rule.h"

#include "query/print_plan.h"
#include "query/verify_plan.h"

namespace braid {

void verify_rewrite(RuleName name, const Rel* before, const Rel* after, Cols needed) {
    const Text rule = names_of(name.bit())[0];
    const Text fault = fault_in_replacement(before, after, needed);
    if (fault != nullptr)
        ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR), errmsg_internal("rule %s made a faulty plan: %s", rule, fault),
                errdetail_log("Before:\n%sAfter:\n%s", print_plan(before), print_plan(after)));
    // The plans may hold what row security or a view hides from the client, so they go to the server's log alone.
    ereport(DEBUG2, errmsg_internal("rule %s applied", rule),
            errdetail_log("Before:\n%sAfter:\n%s", print_plan(before), print_plan(after)));
}

} // namespace braid
