#include "writes/view_filters.h"

#include "catalog/declarations.h"
#include "catalog/lineage.h"
#include "query/lift.h"
#include "rules/normalize/normalize.h"
#include "writes/as_select.h"

extern "C" {
#include <catalog/pg_class_d.h>
#include <optimizer/prep.h>
#include <parser/parsetree.h>
#include <storage/lockdefs.h>
}

namespace braid::writes {
namespace {

// Calls `visit` for the query and for each within it.
template <typename Visitor> void each_query(Query* root, Visitor visit) {
    struct Visit {
        static bool call(Node* node, void* context) {
            Query* query = AS(Query, node);
            if (query == nullptr)
                return node != nullptr && !IsA(node, RangeTblEntry) && pg::walk_children(node, call, context);
            (*static_cast<Visitor*>(context))(query);
            return pg::walk_query(query, call, context);
        }
    };
    Visit::call(node_of(root), &visit);
}

bool requires_filter(const RangeTblEntry* entry) {
    const Oid view = entry->rtekind == RTE_SUBQUERY   ? pg::view_of(entry)
                     : entry->relkind == RELKIND_VIEW ? entry->relid
                                                      : InvalidOid;
    return OidIsValid(view) && !catalog::declarations(view)->required_filter.empty();
}

// The rewriter has put the view's table in its place, and left the view's entry only for its privileges.
struct WrittenView {
    Oid view;
    const RangeTblEntry* table;
};

Vec<WrittenView> written_views(const Query* query) {
    Vec<WrittenView> views;
    if (query->commandType == CMD_SELECT || query->commandType == CMD_INSERT)
        return views;
    for (const RangeTblEntry* entry : each<RangeTblEntry>(query->rtable))
        if (entry->rtekind == RTE_RELATION && entry->rellockmode == RowExclusiveLock && requires_filter(entry))
            views.push({entry->relid, rt_fetch(query->resultRelation, query->rtable)});
    return views;
}

// Reads the same rows. Of the values, only those with subqueries matter.
void keep_only_reading(Query* query) {
    query->rowMarks = NIL;
    query->hasModifyingCTE = false;
    if (query->commandType == CMD_SELECT)
        return;
    transform_MERGE_to_join(query);
    Vec<Expr*> outputs = vec_of<TargetEntry>(query->returningList).map([](const TargetEntry* returned) {
        const Node* value = node_of(returned->expr);
        return expr_of(makeNullConst(exprType(value), exprTypmod(value), exprCollation(value)));
    });
    Vec<TargetEntry*> values = vec_of<TargetEntry>(query->targetList);
    for (const MergeAction* action : each<MergeAction>(query->mergeActionList)) {
        values.append(each<TargetEntry>(action->targetList));
        values.push(makeTargetEntry(expr_of(action->qual), 0, nullptr, false));
    }
    for (const TargetEntry* target : values)
        if (!target->resjunk && any_node(target->expr, [](Node* node) { return IsA(node, SubLink); }))
            outputs.push(target->expr);
    turn_into_select(query, outputs);
}

void put_view_above(Rel* table, Oid view) {
    Rel* named = new_rel(Op::view, {edit(table)});
    named->table = make<Table>(view);
    named->columns = table->columns;
    named->origins = table->columns.map([](Col) { return 0; });
    const Vec<Vec<catalog::Origin>> origins = catalog::origins_of(view);
    for (const AttrNumber number : catalog::declarations(view)->required_filter) {
        for (const catalog::Origin& origin : origins[number - 1]) {
            const Text name = get_attname(origin.relid, origin.column, false);
            if (const int position = table->origins.index_of(get_attnum(table->table->relid, name)); position >= 0)
                named->origins[position] = number;
        }
    }
    *table = *named;
}

} // namespace

void check_filters_of_views(Query* statement, ParamListInfo parameters) {
    bool is_needed = false;
    each_query(statement,
               [&](Query* query) { is_needed |= vec_of<RangeTblEntry>(query->rtable).any(requires_filter); });
    if (!is_needed)
        return;
    Query* select = deep_copy(statement);
    Vec<WrittenView> written;
    each_query(select, [&](Query* query) {
        written.append(written_views(query));
        keep_only_reading(query);
    });
    with_workspace(new_workspace(parameters), [&] {
        const Lifted lifted = lift(select);
        if (lifted.refusal != nullptr)
            return;
        Rel* rows = lifted.rel;
        for (const WrittenView& target : written) {
            const Rel* table = nullptr;
            each_rel_and_subquery(rows, [&](const Rel* rel) { table = rel->entry == target.table ? rel : table; });
            if (table != nullptr)
                put_view_above(const_cast<Rel*>(table), target.view);
        }
        check_required_filters(push_conditions(rows, Stage::declared));
    });
}

} // namespace braid::writes
