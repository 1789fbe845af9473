#include "writes/checks/row_constraints.h"

#include "catalog/columns.h"
#include "catalog/imported_facts.h"
#include "pg/compat_tables.h"

namespace braid::catalog {
namespace {

Expr* not_null_test(const Column& column) {
    NullTest* test = makeNode(NullTest);
    test->arg = expr_of(makeVar(1, column.number, column.type, column.typmod, column.collation, 0));
    test->nulltesttype = IS_NOT_NULL;
    test->location = -1;
    return expr_of(test);
}

} // namespace

Vec<RowConstraint> declared_constraints(Oid relid) {
    Vec<RowConstraint> constraints;
    const auto add = [&](bool is_not_null, Text name, const void* condition) {
        Node* stored = pg::without_virtual_columns(condition, relid, 1);
        constraints.push({is_not_null, pstrdup(name), expr_of(stored), columns_read(stored, relid, 1)});
    };
    Relation relation = table_open(relid, NoLock);
    if (RelationGetDescr(relation)->constr != nullptr) {
        const Vec<AttrNumber> imported = imported_facts(relid)->not_null_constraints;
        for (const Column& column : columns_of(relid))
            if (column.not_null && !imported.contains(column.number))
                add(true, column.name, not_null_test(column));
        // Looking up the catalogs can replace the relation's descriptor.
        const TupleConstr* listed = CreateTupleDescCopyConstr(RelationGetDescr(relation))->constr;
        for (int index = 0; index < listed->num_check; ++index) {
            const ConstrCheck& check = listed->check[index];
            if (pg::is_enforced(check) && imported_check(relid, check.ccname) == nullptr)
                add(false, check.ccname, stringToNode(check.ccbin));
        }
    }
    table_close(relation, NoLock);
    return constraints;
}

} // namespace braid::catalog
