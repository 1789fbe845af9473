#include "fdw/modify.h"

#include "catalog/columns.h"
#include "writes/defaults/source_defaults.h"
#include "writes/rows/row_writer.h"
#include "writes/truncate.h"

extern "C" {
#include <executor/executor.h>
#include <parser/parsetree.h>
#include <rewrite/rewriteHandler.h>
#include <utils/rel.h>
}

namespace braid::fdw {
namespace {

using writes::RowWriter;
using writes::WritePlan;

// An UPDATE of a parent can both change a partition's rows and move others into it.
struct Writers {
    RowWriter* planned;
    RowWriter* routed;
};

Writers& writers_of(ResultRelInfo* target) {
    if (target->ri_FdwState == nullptr)
        target->ri_FdwState = make<Writers>();
    return *static_cast<Writers*>(target->ri_FdwState);
}

List* plan_write(PlannerInfo* root, ModifyTable* plan, Index index, int /*position*/) {
    if (plan->operation == CMD_INSERT)
        return pack(writes::plan_of_insert(root->parse));
    return pack(WritePlan{.by_address = writes::is_found_by_address(root, index),
                          .has_join = bms_membership(root->all_baserels) == BMS_MULTIPLE});
}

void begin_planned(ModifyTableState* node, ResultRelInfo* target, List* packed, int /*position*/, int /*flags*/) {
    WritePlan plan = writes::unpack_write(packed);
    writes::refuse_unmarked_defaults(node);
    if (node->operation == CMD_UPDATE)
        plan.assigned = catalog::attribute_numbers(ExecGetUpdatedCols(target, node->ps.state));
    writers_of(target).planned = make<RowWriter>(node, target, node->operation, plan);
}

// In the terms of the table that the statement names. The planner hook leaves an INSERT's plan where that table's own
// would be, if it were foreign.
WritePlan routed_plan(ModifyTableState* node, ResultRelInfo* named) {
    const ModifyTable* plan = AS(ModifyTable, node->ps.plan);
    const bool is_move = node->operation != CMD_INSERT;
    if (plan != nullptr && !is_move && linitial(plan->fdwPrivLists) != nullptr)
        return writes::unpack_write(nth<List>(plan->fdwPrivLists, 0));
    if (plan != nullptr && !is_move)
        writes::refuse_unmarked_defaults(node);
    WritePlan routed{catalog::attribute_numbers(ExecGetInsertedCols(named, node->ps.state)),
                     plan == nullptr || is_move};
    for (const catalog::Column& column : catalog::columns_of(RelationGetRelid(named->ri_RelationDesc)))
        if (is_move || build_column_default(named->ri_RelationDesc, column.number) != nullptr)
            routed.assigned.push_unique(column.number);
    return routed;
}

// For COPY, and for rows that are routed to a partition.
void begin_routed(ModifyTableState* node, ResultRelInfo* target) {
    ResultRelInfo* named = target->ri_RootResultRelInfo != nullptr ? target->ri_RootResultRelInfo : target;
    WritePlan plan = routed_plan(node, named);
    for (AttrNumber& column : plan.assigned)
        column = get_attnum(RelationGetRelid(target->ri_RelationDesc),
                            get_attname(RelationGetRelid(named->ri_RelationDesc), column, false));
    writers_of(target).routed = make<RowWriter>(node, target, CMD_INSERT, plan);
}

TupleTableSlot* insert_row(EState* /*state*/, ResultRelInfo* target, TupleTableSlot* row, TupleTableSlot* plan_row) {
    const Writers& writers = writers_of(target);
    return (writers.routed != nullptr ? writers.routed : writers.planned)->write(row, plan_row);
}

TupleTableSlot* change_row(EState* /*state*/, ResultRelInfo* target, TupleTableSlot* row, TupleTableSlot* plan_row) {
    return writers_of(target).planned->write(row, plan_row);
}

void end_write(EState* /*state*/, ResultRelInfo* target) {
    for (RowWriter* writer : {writers_of(target).planned, writers_of(target).routed})
        if (writer != nullptr)
            writer->flush();
}

int allowed_commands(Relation relation) {
    const Oid relid = RelationGetRelid(relation);
    if (!allows_writes(relid))
        return 0;
    const bool only_inserts = write_abilities(GetForeignServerIdByRelId(relid)).only_loads;
    return (1 << CMD_INSERT) | (only_inserts ? 0 : (1 << CMD_UPDATE) | (1 << CMD_DELETE));
}

} // namespace

void add_writes(FdwRoutine* routine) {
    routine->IsForeignRelUpdatable = allowed_commands;
    routine->AddForeignUpdateTargets = writes::add_identity_columns;
    routine->PlanForeignModify = plan_write;
    routine->BeginForeignModify = begin_planned;
    routine->BeginForeignInsert = begin_routed;
    routine->ExecForeignInsert = insert_row;
    routine->ExecForeignUpdate = change_row;
    routine->ExecForeignDelete = change_row;
    routine->EndForeignModify = end_write;
    routine->EndForeignInsert = end_write;
    routine->ExplainForeignModify = [](ModifyTableState*, ResultRelInfo* target, List*, int, ExplainState* output) {
        writers_of(target).planned->explain(output);
    };
    routine->ExecForeignTruncate = writes::truncate_tables;
}

} // namespace braid::fdw
