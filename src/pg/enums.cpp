#include "pg/enums.h"

#include <algorithm>

extern "C" {
#include <access/htup_details.h>
#include <access/transam.h>
#include <catalog/pg_enum.h>
#include <utils/catcache.h>
#include <utils/syscache.h>
}

namespace braid::pg {

Oid enum_within(Oid type) {
    if (type < FirstNormalObjectId)
        return InvalidOid;
    const Oid base = getBaseType(type);
    return type_is_enum(base) ? base : enum_within(get_element_type(base));
}

Vec<Text> labels_of(Oid type) {
    CatCList* rows = SearchSysCacheList1(ENUMTYPOIDNAME, ObjectIdGetDatum(type));
    Vec<const FormData_pg_enum*> members;
    for (int index = 0; index < rows->n_members; ++index)
        members.push(reinterpret_cast<const FormData_pg_enum*>(GETSTRUCT(&rows->members[index]->tuple)));
    std::ranges::sort(members, {}, &FormData_pg_enum::enumsortorder);
    Vec<Text> labels =
        members.map([](const FormData_pg_enum* member) -> Text { return pstrdup(NameStr(member->enumlabel)); });
    ReleaseSysCacheList(rows);
    return labels;
}

Expr* through_text(Expr* value, Oid type) {
    CoerceViaIO* coercion = makeNode(CoerceViaIO);
    coercion->arg = value;
    coercion->resulttype = type;
    coercion->resultcollid = get_typcollation(type);
    coercion->coerceformat = COERCE_EXPLICIT_CAST;
    coercion->location = -1;
    return expr_of(coercion);
}

} // namespace braid::pg
