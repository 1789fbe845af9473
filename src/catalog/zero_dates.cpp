#include "catalog/zero_dates.h"

#include "catalog/source_kind.h"
#include "catalog/tables.h"

namespace braid::catalog {

bool may_have_zero_dates(Oid relid, AttrNumber number) {
    if (!is_braid_table(relid) || !kind_of(remote_table(relid)->server).may_hold_mistyped_values)
        return false;
    const Oid declared = get_atttype(relid, number);
    const Oid type = OidIsValid(declared) ? getBaseType(declared) : InvalidOid;
    return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

} // namespace braid::catalog
