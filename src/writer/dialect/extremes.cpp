#include "writer/dialect/extremes.h"

#include "catalog/tables.h"
#include "query/build.h"
#include "query/facts.h"
#include "writer/dialect/extent.h"

extern "C" {
#include <utils/typcache.h>
}

namespace braid {
namespace {

// The column of which the aggregate is the minimum or maximum, if the source's indexes have it in the hub's order.
Col ordered_column(const Aggref* aggregate, const dialects::Dialect& dialect) {
    const Call call = as_call(expr_of(aggregate));
    if (aggregate->aggfilter != nullptr || !(same_text(call.name, "min") || same_text(call.name, "max")))
        return 0;
    const dialects::Type* type = dialect.type(dialects::family_of(type_of(call.arguments[0])));
    return type != nullptr && type->key == nullptr ? as_column(call.arguments[0]) : 0;
}

const Select* first_row(const Select* select, const Aggref* aggregate, const Vec<Col>& columns) {
    const Call call = as_call(expr_of(aggregate));
    Expr* value = call.arguments[0];
    const TypeCacheEntry* type = lookup_type_cache(type_of(value), TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
    Select* branch = make<Select>();
    branch->from = select->from;
    branch->where = select->where + Vec<Expr*>{is_not_null(value)};
    branch->order.push(
        {value, {as_column(value), InvalidOid, same_text(call.name, "min") ? type->lt_opr : type->gt_opr}});
    branch->count = bigint(1);
    branch->columns = columns;
    branch->outputs = columns.map(var);
    branch->last = Clause::limit;
    return branch;
}

} // namespace

bool is_served_by_index(const Select* select, Oid relid, Col wanted) {
    const Rel* scan = select->from[0]->leaf;
    const Cols tested = columns_in(select->where) & Cols::of(scan->columns);
    const Cols others = tested - Cols::only(wanted);
    const Vec<Vec<AttrNumber>> indexes = catalog::remote_indexes(relid);
    if (!others.within(pinned_by(select->where, others)))
        return false;
    if (indexes.empty()) // they may only be unknown, and finding one row costs little more than the aggregate
        return true;
    const Vec<int> leading = others.list().map([&](Col column) { return origin_of(scan, column); });
    return indexes.any([&](const Vec<AttrNumber>& index) {
        return index.index_of(static_cast<AttrNumber>(origin_of(scan, wanted))) == leading.size() &&
               leading.all([&](int attribute) {
                   const int position = index.index_of(static_cast<AttrNumber>(attribute));
                   return position >= 0 && position < leading.size();
               });
    });
}

const Select* with_extremes_by_order(const Select* select, Site site) {
    const dialects::Dialect& dialect = dialect_at(site);
    const Rel* scan = select->from.size() == 1 ? select->from[0]->leaf : nullptr;
    if (dialect.opaque == nullptr || !select->is_grouped || !select->group.empty() || scan == nullptr ||
        scan->op != Op::scan || !select->having.empty() || !select->order.empty() || !select->windows.empty())
        return select;
    const Oid relid = scan->table->copies.where([&](const Copy& copy) { return copy.site == site; })[0].relid;
    Vec<Expr*> aggregates;
    for (const Expr* output : select->outputs)
        any_node(output, [&](Node* node) {
            if (IsA(node, Aggref) && !contains_equal(aggregates, expr_of(node)))
                aggregates.push(expr_of(node));
            return false;
        });

    Cols columns;
    bool is_shortcut_right = select->where.empty();
    for (const Expr* aggregate : aggregates) {
        const Col column = ordered_column(AS(Aggref, aggregate), dialect);
        if (column == 0 || !is_served_by_index(select, relid, column))
            return select;
        columns |= Cols::only(column);
        is_shortcut_right &= dialect.type(dialects::family_of(type_of(column).type))->seen == nullptr;
    }
    const bool may_scan_twice = aggregates.size() > 1 && catalog::remote_indexes(relid).empty();
    if (aggregates.empty() || is_shortcut_right || may_scan_twice)
        return select;

    Select* candidates = make<Select>(make<Rel>(Op::union_all));
    for (const Expr* aggregate : aggregates)
        candidates->branches.push(first_row(select, AS(Aggref, aggregate), columns.list()));
    Select* outer = make<Select>(*select);
    outer->from = {make<From>(nullptr, aggregates.size() == 1 ? candidates->branches[0] : candidates, columns.list())};
    outer->where = {};
    return outer;
}

} // namespace braid
