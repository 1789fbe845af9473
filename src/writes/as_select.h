// Lifting takes only a SELECT, so a write is first put as the one that reads the same rows.
#pragma once

#include "pg/nodes.h"

namespace braid::writes {

inline void turn_into_select(Query* write, const Vec<Expr*>& outputs) {
    write->commandType = CMD_SELECT;
    write->targetList = write->returningList = write->mergeActionList = NIL;
    for (Expr* output : outputs) {
        const auto number = static_cast<AttrNumber>(list_length(write->targetList) + 1);
        write->targetList = lappend(write->targetList, makeTargetEntry(output, number, nullptr, false));
    }
}

} // namespace braid::writes
