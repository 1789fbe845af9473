#include "writes/checks/row_constraints.h"

#include "catalog/bounds.h"
#include "catalog/columns.h"
#include "catalog/imported_facts.h"
#include "pg/compat_tables.h"
#include "query/partitions.h"

namespace braid::writes {
namespace {

Expr* not_null_test(const catalog::Column& column) {
    NullTest* test = makeNode(NullTest);
    test->arg = expr_of(makeVar(1, column.number, column.type, column.typmod, column.collation, 0));
    test->nulltesttype = IS_NOT_NULL;
    test->location = -1;
    return expr_of(test);
}

// No query finds a row for which the bounds are null, so unlike a CHECK they must be true.
RowConstraint within_bounds(Relation relation, Expr* bounds) {
    BooleanTest* test = makeNode(BooleanTest);
    test->arg = bounds;
    test->booltesttype = IS_TRUE;
    test->location = -1;
    return {RowConstraint::bounds, nullptr, expr_of(test), catalog::bounded_columns(relation)};
}

} // namespace

Vec<RowConstraint> declared_constraints(Oid relid) {
    Vec<RowConstraint> constraints;
    const auto add = [&](RowConstraint::Kind kind, Text name, const void* condition) {
        Node* stored = pg::without_virtual_columns(condition, relid, 1);
        constraints.push({kind, pstrdup(name), expr_of(stored), catalog::columns_read(stored, relid, 1)});
    };
    Relation relation = table_open(relid, NoLock);
    if (RelationGetDescr(relation)->constr != nullptr) {
        const Vec<AttrNumber> imported = catalog::imported_facts(relid)->not_null_constraints;
        for (const catalog::Column& column : catalog::columns_of(relid))
            if (column.not_null && !imported.contains(column.number))
                add(RowConstraint::not_null, column.name, not_null_test(column));
        // Looking up the catalogs can replace the relation's descriptor.
        const TupleConstr* listed = CreateTupleDescCopyConstr(RelationGetDescr(relation))->constr;
        for (int index = 0; index < listed->num_check; ++index) {
            const ConstrCheck& check = listed->check[index];
            if (pg::is_enforced(check) && catalog::imported_check(relid, check.ccname) == nullptr)
                add(RowConstraint::check, check.ccname, stringToNode(check.ccbin));
        }
    }
    table_close(relation, NoLock);
    return constraints;
}

Vec<RowConstraint> enforced_constraints(Oid relid) {
    Vec<RowConstraint> constraints;
    Relation relation = table_open(relid, NoLock);
    if (!ignores_bounds(relation)) {
        constraints = declared_constraints(relid);
        if (Expr* bounds = catalog::bounds_of(relation))
            constraints.push(within_bounds(relation, bounds));
    }
    table_close(relation, NoLock);
    return constraints;
}

} // namespace braid::writes
