#include "writes/rows/missed_rows.h"

extern "C" {
#include <access/sysattr.h>
}

namespace braid::writes {

bool MissedRows::count_as_written(remote::Endpoint endpoint, const RowWrite& write) {
    const schema::SourceCatalog& source = schema::source_catalog(endpoint.server);
    if (write.command == CMD_INSERT || source.describe_side_effects == nullptr)
        return false;
    if (!effects_)
        effects_ = source.describe_side_effects(endpoint, write.relid, write.command);
    const schema::SideEffects effects = *effects_;
    if (!effects.cascades_to_itself && !effects.has_after_triggers)
        return false;
    // Any cascade moves a row from its address, so there a trigger that may skip rows explains too little.
    const bool is_by_address = write.identity.contains(SelfItemPointerAttributeNumber);
    if (effects.may_skip_row && !(effects.cascades_to_itself && is_by_address))
        return false;
    if (write.command == CMD_DELETE && !is_by_address && write.returned.empty())
        return true; // no row has its key any more
    ereport(ERROR, errcode(ERRCODE_TRIGGERED_DATA_CHANGE_VIOLATION),
            errmsg("row of foreign table \"%s\" was changed at the source before the statement reached it",
                   get_rel_name(write.relid)),
            errdetail("The rows are written one by one, and an earlier one has set off a foreign key's action or a "
                      "trigger."),
            errhint("Write the statement so that the source can run it whole, as with WHERE id = ANY (ARRAY(...))."));
}

} // namespace braid::writes
