#include "fdw/carried_row.h"

#include <string_view>

#include "catalog/bounds.h"
#include "catalog/columns.h"
#include "pg/walk.h"
#include "writes/checks/row_constraints.h"

extern "C" {
#include <access/table.h>
#include <parser/parsetree.h>
#include <rewrite/rewriteHandler.h>
#include <utils/rel.h>
}

namespace braid::fdw {
namespace {

// All that reads a row after the joins, apart from the columns that only carry one.
List* last_readers(const PlannerInfo* root) {
    const Query* query = root->parse;
    List* readers = list_of(query->returningList, query->withCheckOptions, query->mergeActionList, query->havingQual);
    for (TargetEntry* target : each<TargetEntry>(root->processed_tlist))
        if (!target->resjunk || target->resname == nullptr ||
            !std::string_view(target->resname).starts_with("wholerow"))
            readers = lappend(readers, target->expr);
    return readers;
}

bool joins_read_whole_row(const RelOptInfo* named) {
    if (named->reloptkind != RELOPT_BASEREL) // a branch of a UNION ALL, of which that is not recorded
        return true;
    const Bitmapset* readers = named->attr_needed[InvalidAttrNumber - named->min_attr];
    return bms_next_member(readers, 0) > 0; // 0 stands for the outputs
}

// What the hub reads of the columns that an UPDATE leaves as they are.
Vec<AttrNumber> columns_for_new_row(Relation relation) {
    const Oid relid = RelationGetRelid(relation);
    Vec<AttrNumber> columns = catalog::bounded_columns(relation);
    for (const writes::RowConstraint& constraint : writes::declared_constraints(relid))
        if (constraint.columns.size() > 1)
            columns.append(constraint.columns);
    for (const catalog::Column& column : catalog::stored_columns_of(relid)) {
        if (get_attgenerated(relid, column.number) == '\0')
            continue;
        columns.push(column.number);
        columns.append(catalog::columns_read(build_column_default(relation, column.number), relid, 1));
    }
    return columns;
}

} // namespace

Vec<AttrNumber> columns_of_whole_row(PlannerInfo* root, const RelOptInfo* rel, Index named) {
    const Oid relid = planner_rt_fetch(rel->relid, root)->relid;
    const Oid named_relid = planner_rt_fetch(named, root)->relid;
    const bool is_target = bms_is_member(static_cast<int>(rel->relid), root->all_result_relids);
    Vec<AttrNumber> read;
    for (const AttrNumber number : catalog::columns_read(last_readers(root), named_relid, static_cast<int>(named)))
        read.push(get_attnum(relid, get_attname(named_relid, number, false)));
    // When the row that it is joined to has changed, the conditions are tested again on the hub.
    for (const RestrictInfo* clause : each<RestrictInfo>(rel->baserestrictinfo))
        read.append(catalog::columns_read(clause->clause, relid, static_cast<int>(rel->relid)));

    Relation relation = table_open(relid, NoLock);
    if (is_target && root->parse->commandType == CMD_UPDATE)
        read.append(columns_for_new_row(relation));
    const bool has_triggers = is_target && relation->trigdesc != nullptr;
    table_close(relation, NoLock);

    const bool needs_all = has_triggers || joins_read_whole_row(root->simple_rel_array[named]);
    return catalog::stored_columns_of(relid)
        .map([](const catalog::Column& column) { return column.number; })
        .where([&](AttrNumber number) { return needs_all || read.contains(number); });
}

} // namespace braid::fdw
