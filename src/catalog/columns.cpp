#include "catalog/columns.h"

#include "catalog/system_scan.h"
#include "pg/compat_tables.h"
#include "pg/walk.h"

extern "C" {
#include <catalog/namespace.h>
#include <catalog/objectaddress.h>
#include <utils/acl.h>
#include <utils/syscache.h>
}

namespace braid::catalog {

Vec<Column> columns_of(Oid relid) {
    Vec<Column> columns;
    for (AttrNumber number = 1;; ++number) {
        HeapTuple tuple = SearchSysCache2(ATTNUM, ObjectIdGetDatum(relid), Int16GetDatum(number));
        if (tuple == nullptr)
            return columns;
        if (const auto& column = form_of<FormData_pg_attribute>(tuple); !column.attisdropped)
            columns.push({number, pstrdup(NameStr(column.attname)), column.atttypid, column.atttypmod,
                          column.attcollation, column.attnotnull});
        ReleaseSysCache(tuple);
    }
}

Vec<Column> stored_columns_of(Oid relid) {
    return columns_of(relid).where([&](const Column& column) { return !pg::is_virtual_column(relid, column.number); });
}

Vec<AttrNumber> columns_read(const void* exprs, Oid relid, int varno) {
    Vec<AttrNumber> numbers;
    each_node(exprs, [&](Node* node) {
        const Var* column = AS(Var, node);
        if (column != nullptr && column->varno == varno && column->varattno >= 0)
            numbers.push_unique(column->varattno);
    });
    if (!numbers.contains(InvalidAttrNumber))
        return numbers;
    return stored_columns_of(relid).map([](const Column& column) { return column.number; });
}

Vec<AttrNumber> attribute_numbers(const Bitmapset* columns) {
    Vec<AttrNumber> numbers;
    for (int member = bms_next_member(columns, -1); member >= 0; member = bms_next_member(columns, member))
        numbers.push(static_cast<AttrNumber>(member + FirstLowInvalidHeapAttributeNumber));
    return numbers;
}

Oid owner_of(Oid relid) {
    HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));
    if (tuple == nullptr)
        return InvalidOid;
    const Oid owner = form_of<FormData_pg_class>(tuple).relowner;
    ReleaseSysCache(tuple);
    return owner;
}

bool is_own(Oid relid) {
    return has_privs_of_role(GetUserId(), owner_of(relid));
}

void require_ownership(Oid relid) {
    if (Text name = qualified_name(relid); !is_own(relid))
        aclcheck_error(ACLCHECK_NOT_OWNER, get_relkind_objtype(get_rel_relkind(relid)), name);
}

bool has_rows(Oid relid) {
    return Vec<char>{RELKIND_RELATION, RELKIND_PARTITIONED_TABLE, RELKIND_FOREIGN_TABLE, RELKIND_VIEW, RELKIND_MATVIEW}
        .contains(get_rel_relkind(relid));
}

Text qualified_name(Oid relid) {
    Text name = get_rel_name(relid);
    if (name == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("relation with OID %u does not exist", relid));
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relid)), name);
}

Text visible_name(Oid relid) {
    Text name = get_rel_name(relid);
    return name == nullptr || RelationIsVisible(relid) ? name : qualified_name(relid);
}

Text column_list(Oid relid, const Vec<AttrNumber>& columns) {
    return join_text(
        columns.map([&](AttrNumber column) { return quote_identifier(get_attname(relid, column, false)); }), ", ");
}

} // namespace braid::catalog
