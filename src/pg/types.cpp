#include "pg/types.h"

extern "C" {
#include <access/transam.h>
}

namespace braid::pg {

bool is_portable_type(Oid type) {
    switch (type) {
    case BOOLOID:
    case INT2OID:
    case INT4OID:
    case INT8OID:
    case FLOAT4OID:
    case FLOAT8OID:
    case NUMERICOID:
    case TEXTOID:
    case VARCHAROID:
    case BPCHAROID:
    case NAMEOID:
    case CHAROID:
    case BYTEAOID:
    case DATEOID:
    case TIMEOID:
    case TIMETZOID:
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
    case INTERVALOID:
    case UUIDOID:
    case JSONOID:
    case JSONBOID:
    case JSONPATHOID:
    case BITOID:
    case VARBITOID:
    case INETOID:
    case CIDROID:
    case MACADDROID:
    case MACADDR8OID:
    case OIDOID:
    case TIDOID:
    case PG_LSNOID:
    case POINTOID:
    case LSEGOID:
    case LINEOID:
    case BOXOID:
    case PATHOID:
    case POLYGONOID:
    case CIRCLEOID:
    case TSVECTOROID:
    case TSQUERYOID:
    case INT4RANGEOID:
    case INT8RANGEOID:
    case NUMRANGEOID:
    case DATERANGEOID:
    case TSRANGEOID:
    case TSTZRANGEOID:
        return true;
    default:
        if (type >= FirstGenbkiObjectId)
            return false;
        const Oid element = get_element_type(type);
        return OidIsValid(element) && get_array_type(element) == type && is_portable_type(element);
    }
}

bool is_object_name(Oid type) {
    // The type may be a source's, and only the built-in ones have the same OID there.
    const Oid element = type < FirstGenbkiObjectId ? get_element_type(type) : InvalidOid;
    switch (OidIsValid(element) ? element : type) {
    case REGCLASSOID:
    case REGCOLLATIONOID:
    case REGNAMESPACEOID:
    case REGOPERATOROID:
    case REGOPEROID:
    case REGPROCEDUREOID:
    case REGPROCOID:
    case REGROLEOID:
    case REGTYPEOID:
        return true;
    default:
        return false;
    }
}

} // namespace braid::pg
