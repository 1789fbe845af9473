// Doing work on another role's behalf.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <utils/guc.h>
}

namespace braid {

// Runs `body` as the role, security-restricted. After an error, the abort restores the user and the settings.
template <typename Body> void as_role(Oid role, Body body) {
    if (!OidIsValid(role)) // the owner of what was just dropped
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("the object was dropped by another session"));
    Oid caller = InvalidOid;
    int restrictions = 0;
    GetUserIdAndSecContext(&caller, &restrictions);
    SetUserIdAndSecContext(role, restrictions | SECURITY_RESTRICTED_OPERATION);
    const int level = NewGUCNestLevel();
    body();
    AtEOXact_GUC(false, level);
    SetUserIdAndSecContext(caller, restrictions);
}

} // namespace braid
