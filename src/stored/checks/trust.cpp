#include "stored/checks/trust.h"

#include "pg/compat_executor.h"
#include "stored/catalog/registry.h"

extern "C" {
#include <nodes/params.h>
#include <utils/rls.h>
}

namespace braid::stored {
namespace {

// Every language adds a line to the context of errors while it runs a statement.
bool is_within_function() {
    for (const ErrorContextCallback* context = error_context_stack; context != nullptr; context = context->previous)
        if (context->callback != ParamsErrorCallback)
            return true;
    return false;
}

} // namespace

bool may_be_trusted(const Meaning& meaning, const PlannedStmt* plan) {
    return meaning.owner_owns_all ||
           (!is_within_function() && vec_of<RangeTblEntry>(plan->rtable).all([&](RangeTblEntry* entry) {
               if (!OidIsValid(entry->relid) || meaning.relations.contains(entry->relid) ||
                   entry_for(entry->relid) != nullptr)
                   return true;
               const Oid role = pg::checked_role(plan, entry);
               return (!OidIsValid(role) || role == GetUserId()) &&
                      check_enable_rls(entry->relid, InvalidOid, true) != RLS_ENABLED;
           }));
}

} // namespace braid::stored
